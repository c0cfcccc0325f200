# The six kinds of change of keepachangelog.com.
extends: base
suits:
  files: {CHANGELOG.md: 'keepachangelog\.com|keep a changelog'}

template: keep-a-changelog.md.j2
date_format: yyyy-MM-dd

labels:
  show: none
  aliases:
    feature: [added]
    bug: [fixed]
    purge: [removed, removal]
    deprecation: [deprecated, deprecations, deprecate]

sections:
  - id: added
    title: {zh: 新增, en: Added}
    labels: [feature]
    unless: [{labels: security}]
  - id: changed
    title: {zh: 变更, en: Changed}
    when: [{labels: '*'}]
    unless: [{labels: [deprecation, purge, bug, security]}]
  - id: deprecated
    title: {zh: 弃用, en: Deprecated}
    labels: [deprecation]
  - id: removed
    title: {zh: 移除, en: Removed}
    labels: [purge]
  - id: fixed
    title: {zh: 修复, en: Fixed}
    labels: [bug]
    unless: [{labels: security}]
  - security

guess:
  rules:
    - {label: deprecation, title: '^(?:deprecate|弃用|废弃)'}
    - {label: security, title: '\bCVE-\d{4}-\d'}
