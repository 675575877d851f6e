name: Findling
description: Adds search to a static site. It also puts the findling program on the PATH of later steps.
branding: { icon: search, color: blue }
inputs:
  source:
    description: The folder of the built site. Without it, the program is only installed.
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        SOURCE: ${{ inputs.source }}
