# On a tag such as v1.2.3: tests on all three systems, builds the downloads, and puts them in a draft of a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            targets: aarch64-unknown-linux-gnu,armv7-unknown-linux-gnueabihf,x86_64-pc-windows-gnu
          - runner: macos-15
            targets: aarch64-apple-darwin,x86_64-apple-darwin
          - runner: windows-2025
            targets: x86_64-pc-windows-msvc
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.targets }}
      - name: Install what links the other platforms
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64 libasound2t64
          pipx install --include-deps cargo-zigbuild
          # Ubuntu keeps its ARM packages on other servers, so these two libraries come out of Debian's image.
          for platform in arm64:aarch64-linux-gnu armhf:arm-linux-gnueabihf; do
            docker run --rm -v "/usr/lib/${platform#*:}:/out" debian:12 sh -ec "
              dpkg --add-architecture ${platform%:*}
              apt-get update
              apt-get install -y libasound2:${platform%:*} libudev1:${platform%:*}
              cp -L /usr/lib/${platform#*:}/libasound.so.2 /usr/lib/${platform#*:}/libudev.so.1 /out/"
          done
      - run: cargo test --locked
      - run: cargo test --locked --package bonk8-libretro
      - run: ports/release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/release-archives/*.zip

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.zip >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME" ./*.zip SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
