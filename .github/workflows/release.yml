name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

env:
  GH_REPO: ${{ github.repository }}

jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write # To create the release.
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    strategy:
      matrix:
        include:
          # With musl, a binary is static, and runs on Alpine and on old systems alike.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, ending: .exe }
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/promptlint${{ matrix.ending }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      CC_aarch64_unknown_linux_musl: musl-gcc
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write # To upload the files.
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - run: rustup update stable && rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: cargo build --locked --release --target "$TARGET"
      - run: test "$("$BINARY" --version)" = "promptlint ${GITHUB_REF_NAME#v}"
      - run: action/pack "$BINARY" dist
      - run: npm/pack dist "$BINARY"
      - if: matrix.os == 'ubuntu-24.04'
        run: npm/pack dist
      - if: runner.os == 'Linux'
        run: pipx run maturin==1.16.0 build --locked --release --target "$TARGET" --out dist --compatibility manylinux_2_17 musllinux_1_1
      - if: runner.os != 'Linux'
        run: pipx run maturin==1.16.0 build --locked --release --target "$TARGET" --out dist
      - run: gh release upload "$GITHUB_REF_NAME" dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # To publish the release.
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}
