# Builds, signs and publishes the release for a tag. docs/guides/releasing.md has the set-up.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# Each release builds on the site of the one before.
concurrency: release

jobs:
  test:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The tests of limits and of the static binary make namespaces and change root.
      options: --privileged
    timeout-minutes: 180
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run --full

  earlier-site:
    runs-on: ubuntu-24.04
    steps:
      - name: Fetch the site of the last release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          last=$(gh release list --exclude-drafts --limit 1 --json tagName --jq '.[].tagName')
          if [ -n "$last" ]; then
            gh release download "$last" --pattern site.tar.gz
          else
            tar -czf site.tar.gz --files-from=/dev/null
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: earlier-site
          path: site.tar.gz

  package:
    needs: [test, earlier-site]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git gnupg
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep -qF "VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: actions/download-artifact@v4
        with:
          name: earlier-site
          path: dist
      - run: tar -xzf dist/site.tar.gz -C dist
      # The libraries are built first, so that the key is not there while others' build scripts run.
      - run: scripts/package
      - name: Sign
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_KEY_ID: ${{ vars.GPG_KEY_ID }}
        run: |
          printenv GPG_PRIVATE_KEY | gpg --batch --import
          scripts/package --key "${GPG_KEY_ID:?}"
          tar -czf dist/site.tar.gz -C dist site
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist/terraform-provider-spot_*
            dist/site.tar.gz

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." ./*
