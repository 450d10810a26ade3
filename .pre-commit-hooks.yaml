- id: judge-lint
  name: judge-lint
  description: Finds LLM judges that give the verdict before the reasoning. Builds judge-lint once.
  entry: judge-lint check --force-exclude
  language: python
  types: [text]
  # One process sees all the files, and uses every core itself.
  require_serial: true

- id: judge-lint-system
  name: judge-lint
  description: Finds LLM judges that give the verdict before the reasoning. Runs the judge-lint on PATH.
  entry: judge-lint check --force-exclude
  language: system
  types: [text]
  require_serial: true
