.relnotes:
  image: python:3.12
  variables: {GIT_DEPTH: 0}
  before_script:
    - git clone --quiet RELNOTES_URL /tmp/relnotes-source
    - git -C /tmp/relnotes-source checkout --quiet RELNOTES_COMMIT
    - bash /tmp/relnotes-source/scripts/install-locked /tmp/relnotes

release-notes:
  extends: .relnotes
  rules:
    - if: $CI_COMMIT_TAG =~ /^v?[0-9]+\.[0-9]/
      when: manual   # GitLab has no drafts, so the release is public at once.
  script: [/tmp/relnotes/bin/relnotes publish --final]

lint-title:
  extends: .relnotes
  rules: [{if: $CI_MERGE_REQUEST_IID}]
  script: [/tmp/relnotes/bin/relnotes lint]
