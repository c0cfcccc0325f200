# The look of GitHub's own generated notes: one list with authors, and the new contributors.
extends: base

template: github.md.j2
oldest_first: true
credit:
  contributors: true

replace: [titles.series, titles.fold_repeats]
labels:
  show: none

sections:
  - id: other
    title: {zh: 变更内容, en: What's Changed}
