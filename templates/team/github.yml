# Checks the project's memory. Set the repository variable AGI_MCP_GIT_URL to a git repository
# that holds agi-mcp's source, and AGI_MCP_GIT_REV to the commit to install, if you want it pinned.
name: agi-mcp check

on:
  pull_request:
  push:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - name: Install agi-mcp
        env:
          AGI_MCP_GIT_URL: ${{ vars.AGI_MCP_GIT_URL }}
          AGI_MCP_GIT_REV: ${{ vars.AGI_MCP_GIT_REV }}
        run: |
          if [ -z "$AGI_MCP_GIT_URL" ]; then
            echo "::error::Set the repository variable AGI_MCP_GIT_URL to the git repository to install agi-mcp from."
            exit 1
          fi
          cargo install --locked --git "$AGI_MCP_GIT_URL" ${AGI_MCP_GIT_REV:+--rev "$AGI_MCP_GIT_REV"} agi-mcp
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check the store, and the added lines against its guards
        env:
          BASE: origin/${{ github.base_ref || github.event.repository.default_branch }}
        run: agi-mcp check --guards "$BASE"
        working-directory: PROJECT_FOLDER
