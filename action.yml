name: promptlint
description: Find state that two agents would share in their rule files, skills and READMEs.
branding:
  icon: git-branch
  color: orange

inputs:
  paths:
    description: The files or directories to check, one on each line.
    default: .
  config:
    description: A file to use instead of promptlint.toml.
  baseline:
    description: A file of accepted findings.
  fail-on:
    description: The lowest level that fails the step (note, warning or error).
    default: warning
  strict:
    description: Also report, as notes, what is real but often accepted (true or false).
    default: "false"
  sarif-file:
    description: Where to write a SARIF report.
  version:
    description: The release to download. By default, the version of this action.

outputs:
  findings:
    description: The number of findings.
    value: ${{ steps.check.outputs.findings }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_VERSION: ${{ inputs.version }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/run"
