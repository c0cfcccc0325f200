name: Release notes

on:
  push:
    tags: ['v*']

permissions: {}

# Two runs for one tag at once could each make a draft.
concurrency:
  group: release-notes-${{ github.ref }}
  cancel-in-progress: false

jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: read
      issues: read
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: ./
