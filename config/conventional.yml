# Conventional Commits: sections by type, with the scope in bold.
extends: base
suits:
  titles: '^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^()]*\))?!?[:：]'

template: conventional.md.j2
date_format: yyyy-MM-dd

labels:
  types: [build, ci, test]

# The type comes before a scope that has a type's name: `fix(ci):` is a fix.
sections:
  - security
  - dependencies
  - feature
  - bug
  - ...
  - id: chore
    title: {en: Chores}

lint:
  require: [type]
