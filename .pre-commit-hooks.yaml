# `--force-exclude` passes over the staged files that are not instructions. One process gets all the
# names, as a finding can depend on several files.
- id: promptlint
  name: promptlint
  description: Find state that two agents would share in their instructions.
  entry: promptlint check --force-exclude
  language: rust
  types: [text]
  require_serial: true

- id: promptlint-fix
  name: promptlint (fix)
  description: Apply the safe fixes, and report what remains.
  entry: promptlint check --force-exclude --fix
  language: rust
  types: [text]
  require_serial: true

- id: promptlint-system
  name: promptlint
  description: The same check, with the promptlint that is on PATH.
  entry: promptlint check --force-exclude
  language: system
  types: [text]
  require_serial: true
