# A tag such as v1.2.3 builds and tests all packages, attaches them to a release, and publishes them.
# Started by hand, it only builds and tests.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests install Debian's browsers and servers.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: git config --global --add safe.directory "$PWD"
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: source scripts/tools.sh && test "$GITHUB_REF_NAME" = "v$(project_version)"
      - run: scripts/test

  package:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04 }
          - { platform: win32-x64, runner: ubuntu-24.04 }
          - { platform: darwin-x64, runner: macos-15 }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/package ${{ matrix.platform }}
      # Every job packs the one package that is for all platforms.
      - if: matrix.platform != 'linux-x64'
        run: rm target/packages/findling-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/packages/

  try:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: actions/setup-python@v6
        with: { python-version: "3.12" }
      - uses: actions/download-artifact@v5
        with: { path: target/packages, merge-multiple: true }
      - run: scripts/try-packages

  release:
    if: github.ref_type == 'tag'
    needs: [test, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { merge-multiple: true }
      - run: sha256sum findling-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes findling-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish:
    needs: release
    runs-on: ubuntu-24.04
    environment: registries
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22, registry-url: "https://registry.npmjs.org" }
      - uses: actions/download-artifact@v5
        with: { path: target/packages, merge-multiple: true }
      - name: npm, the platforms before the package that needs them
        run: for file in ./target/packages/findling-{[a-z],[0-9]}*.tgz; do npm publish "$file"; done
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: mkdir target/wheels && cp target/packages/*.whl target/wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with: { packages-dir: target/wheels }
      - run: rustup toolchain install 1.95 --profile minimal && cargo +1.95 publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
