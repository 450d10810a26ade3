name: judge-lint
description: Finds LLM judges that give the verdict before the reasoning, in source and in recordings.
branding:
  icon: check-square
  color: purple

inputs:
  command:
    description: "`check` or `audit`."
    default: check
  args:
    description: Paths and flags, split at white space.
    default: ""
  sarif-file:
    description: Write SARIF to this file, in place of annotations.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - name: Install judge-lint
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      # A release has a binary. Any other revision is built from the action's own source.
      run: |
        home="$RUNNER_TEMP/judge-lint-$REF"
        if [[ ! -x $home/bin/judge-lint ]]; then
          mkdir -p "$home/bin"
          cd "$home/bin"
          archive="judge-lint-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
          if [[ $REF == v* ]] && gh release download "$REF" --repo "$REPOSITORY" --pattern "$archive"; then
            tar -xzf "$archive"
          else
            cargo install --locked --root "$home" --path "$GITHUB_ACTION_PATH/judge-lint"
          fi
        fi
        echo "$home/bin" >> "$GITHUB_PATH"
    - name: Run judge-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -ra args <<< "${ARGS//$'\n'/ }"
        if [[ -n $SARIF_FILE ]]; then
          judge-lint "$COMMAND" --format sarif "${args[@]}" > "$SARIF_FILE"
        else
          judge-lint "$COMMAND" --format github "${args[@]}"
        fi
