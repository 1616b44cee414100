# Builds and tries the packages, and keeps them as artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x64 }
          - { os: ubuntu-24.04-arm, platform: linux-arm64 }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: windows-2025, platform: win32-x64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: python -m pip install --requirement packaging/requirements.txt
      - run: python packaging/release.py ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: agi-mcp-${{ matrix.platform }}
          path: dist/
      - run: cargo test --locked

  server-json:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Check server.json against the schema that it names
        run: pipx run check-jsonschema --schemafile "$(jq -r '.["$schema"]' server.json)" server.json
