# PaddlePaddle: labels from the PR template, old and new; sections by component, then type.
extends: base
suits:
  project: '^(?:PaddlePaddle|PFCCLab)/'
  files: {.github/PULL_REQUEST_TEMPLATE.md: '^#+ *PR (?:types|category)|\n#+ *PR (?:types|category)'}

credit:
  contributors: true
  bots: [paddle-bot]

labels:
  headings: [PR Category, PR types, PR changes]
  types: [Deprecations, Devs, Not User Facing]
  hidden: [contributor, 'status*', 'HappyOpenSource*', PaddlePaddle Hackathon]
  not_labels:
    - 'others?|其他'
    - '.{0,20}(?:hacka?thon|docathon|黑客松|快乐开源|启航计划|护航计划).{0,40}|No\.\d+'
    - 'p?card-\d+'
  aliases:
    enhancement: [Function optimization]
    performance: ['PR types: Performance optimization']
    Deprecations: [deprecation, deprecated]

titles:
  strip:
    - '[(（]test ?= ?\w{1,30}[)）]|\btest ?= ?(?:develop|release|document|docs|allcase|kunlun|model|op_|windows|coverage)[\w/.]{0,30}'
    - '[(（\[]p?card-\d+[)）\]]|\bp?card-\d+'
  partial:
    - '(?:-|—) ?part$|[(（]part[)）]$'

sections:
  - {id: breaking, title: {zh: 不兼容升级, en: Breaking changes}}
  - id: internal
    title: {zh: 内部变更, en: Internal changes}
    labels: [Not User Facing, Devs]
    collapse_after: 0
    at_end: true
  - id: user-experience
    title: {zh: 用户体验, en: User Experience}
    labels: [User Experience, APIs, API]
    sections: &types
      - {id: deprecation, title: {zh: 废弃功能, en: Deprecations}, labels: [Deprecations]}
      - security
      - {id: feature, title: {zh: 新功能, en: New features}}
      - {id: enhancement, title: {zh: 功能优化, en: Improvements}, labels: [enhancement, refactor, purge]}
      - {id: performance, title: {zh: 性能优化, en: Performance}}
      - {id: bug, title: {zh: Bug 修复, en: Bug fixes}}
      - documentation
  - id: execute-infrastructure
    title: {zh: 基础执行架构, en: Execute Infrastructure}
    labels: [Execute Infrastructure]
    sections: *types
  - id: pir
    title: {zh: 新 IR（PIR）, en: New IR (PIR)}
    labels: [PIR, NewIR]
    sections: *types
  - id: operator-mechanism
    title: {zh: 算子机制, en: Operator Mechanism}
    labels: [Operator Mechanism, OPs]
    sections: *types
  - id: phi
    title: {zh: PHI 算子库, en: PHI operator library}
    sections: *types
  - id: cinn
    title: {zh: 编译器 CINN, en: CINN}
    labels: [CINN]
    sections: *types
  - id: auto-parallel
    title: {zh: 自动并行, en: Auto Parallel}
    labels: [Auto Parallel]
    sections: *types
  - id: distributed-strategy
    title: {zh: 分布式策略, en: Distributed Strategy}
    labels: [Distributed Strategy]
    sections: *types
  - id: parameter-server
    title: {zh: 参数服务器, en: Parameter Server}
    labels: [Parameter Server]
    sections: *types
  - id: communication-library
    title: {zh: 通信库, en: Communication Library}
    labels: [Communication Library]
    sections: *types
  - id: performance-optimization
    title: {zh: 性能调优, en: Performance Optimization}
    labels: [Performance Optimization]
    sections: *types
  - id: inference
    title: {zh: 推理部署, en: Inference}
    labels: [Inference]
    sections: *types
  - id: custom-device
    title: {zh: 硬件适配, en: Custom Device}
    labels: [Custom Device]
    sections: *types
  - id: environment-adaptation
    title: {zh: 环境适配, en: Environment Adaptation}
    labels: [Environment Adaptation]
    sections: *types
  # What has no component.
  - {id: deprecation, title: {zh: 废弃功能, en: Deprecations}, labels: [Deprecations]}
  - {id: feature, title: {zh: 新功能, en: New features}}
  - {id: enhancement, title: {zh: 功能优化, en: Improvements}}
  - performance
  - {id: bug, title: {zh: Bug 修复, en: Bug fixes}}
  - ...

lint:
  headings: [PR Category | PR changes, PR Types, Description | Describe]
