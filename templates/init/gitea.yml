on:
  push:
    tags: ['v[0-9]*.[0-9]*', '[0-9]*.[0-9]*']
  pull_request:
jobs:
  relnotes:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with: {fetch-depth: 0}
      - run: git fetch --quiet --force --tags origin
      - run: |
          git clone --quiet RELNOTES_URL /tmp/relnotes-source
          git -C /tmp/relnotes-source checkout --quiet RELNOTES_COMMIT
          bash /tmp/relnotes-source/scripts/install-locked /tmp/relnotes
      - if: github.event_name == 'pull_request'
        run: /tmp/relnotes/bin/relnotes lint
      - if: github.event_name == 'push'
        run: /tmp/relnotes/bin/relnotes publish
        env:
          GITEA_TOKEN: ${{ github.token }}
