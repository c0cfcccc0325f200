name: Release notes

on:
  push:
    # Whole versions only: a moving tag such as v1 is no release.
    tags: ['v[0-9]+.[0-9]*', '[0-9]+.[0-9]*']

permissions: {}

# Two runs for one tag at once could each make a draft.
concurrency:
  group: release-notes-${{ github.ref }}
  cancel-in-progress: false

jobs:
  # A person publishes the draft.
  # Published with GITHUB_TOKEN, it would start no `on: release` workflow.
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: read
      issues: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
      # Put in the repository that holds your copy of relnotes, and a full commit id of it.
      - uses: OWNER/relnotes@REF
