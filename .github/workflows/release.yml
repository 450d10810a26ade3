name: Release

# A tag such as v0.1.0 makes a GitHub release. Run by hand, this only builds.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # `platform` is the runner's own OS and architecture, by which action.yml finds an archive.
        include:
          - { platform: Linux-X64, os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { platform: Linux-ARM64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: macOS-X64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: macOS-ARM64, os: macos-latest, target: aarch64-apple-darwin }
          - { platform: Windows-X64, os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out dist
      - name: Try the wheel
        run: |
          pip install --no-index --find-links dist judge-lint
          judge-lint audit fixtures/audit/recordings --tolerate 100%
          judge-lint check --deny-warnings
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            [[ $(judge-lint --version) == "judge-lint ${GITHUB_REF_NAME#v}" ]] || { echo "the tag is not the version"; exit 1; }
          fi
      - name: Pack the wheel's binary
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir archive
          cp LICENSE wheel/*.data/scripts/* archive
          chmod +x archive/judge-lint*
          tar -czf "judge-lint-$PLATFORM.tar.gz" -C archive .
          mkdir assets
          cp dist/*.whl judge-lint-*.tar.gz assets
      - name: Try the npm packages, and pack them
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          binary=$(echo archive/judge-lint*)
          JUDGE_LINT=$binary npm test
          node npm/pack.mjs "$binary" assets --all-platforms
          # The launcher is the same on every platform, so one copy is kept.
          [[ $PLATFORM == Linux-X64 ]] || rm assets/judge-lint-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: assets

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci && npm run package --workspace editors/vscode
      - uses: actions/upload-artifact@v7
        with:
          name: vscode
          path: editors/vscode/dist/judge-lint.vsix

  release:
    if: github.ref_type == 'tag'
    needs: [build, vscode]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh run download "$GITHUB_RUN_ID" --dir built
          mkdir assets
          cp built/*/* assets
          (cd assets && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes assets/* SHA256SUMS
