name: Release binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: target/${{ matrix.target }}/release/agi-mcp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      - run: cargo build --release --locked --target ${{ matrix.target }}
      - name: Write a note and find it
        run: |
          project=$(mktemp -d)
          "$BINARY" --root "$project" remember "The binary works"
          "$BINARY" --root "$project" search binary | grep "The binary works"
      # An artifact does not keep a file's mode, and an archive does.
      - run: tar -czf "agi-mcp-${{ matrix.target }}.tar.gz" LICENSE -C "$(dirname "$BINARY")" "$(basename "$BINARY")"
      - uses: actions/upload-artifact@v4
        with:
          name: agi-mcp-${{ matrix.target }}
          path: agi-mcp-${{ matrix.target }}.tar.gz
