# The look of GitHub's own generated notes: one list with authors, and the new contributors.
extends: base

template: github.md.j2
credit:
  contributors: true

replace: [titles.series]
labels:
  show: none

sections:
  - id: other
    title: {zh: 变更内容, en: What's Changed}
