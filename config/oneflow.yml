# OneFlow's style: sections by component, then by type for what has no component.
extends: base

date_format: dd/MM/yyyy

labels:
  show: all
  components: [op, system, eager, python, tooling, graph, ir, xla, onnx, quantization, serving,
               build, ci, test]
  hidden: [automerge, need-simple-ci, need-clean-ccache]
  aliases:
    op: [ops]

suits:
  tree: [oneflow/core]

# OneFlow gives each PR a line of its own, and its CI demands these labels.
replace: [titles.series, titles.fold_repeats]
lint:
  require: [type, component]
  types: [bug, enhancement, purge, feature, documentation]

sections:
  - id: op
    title: {zh: Op 修复和性能优化, en: Op fixes and performance}
  - id: system
    title: {zh: 系统组件, en: System components}
  - id: eager
    title: {zh: Eager 模式, en: Eager mode}
  - id: python
    title: {zh: Python 前端, en: Python frontend}
  - id: tooling
    title: {zh: 工具链, en: Tooling}
  - id: graph
    title: {zh: 计算图, en: Graph}
  - id: ir
    title: {zh: 中间表示, en: IR}
  - id: xla
    title: XLA
  - id: onnx
    title: ONNX
  - id: quantization
    title: {zh: 量化, en: Quantization}
  - id: serving
    title: {zh: 服务化部署, en: Serving}
  - build
  - ci
  - test
  - ...

# A rule that could fit another project's change has `tree`, so that it stays idle there.
# The Python package is oneflow/python/ in the earlier tree and python/oneflow/ in the later.
guess:
  rules:
    # Parts that have a folder to themselves.
    - label: ci
      tree: &oneflow [oneflow/core, oneflow/user, oneflow/python, python/oneflow]
      paths: [.github, ci, docker/ci, .mergify.yml]
      share: 0.6
    - label: tooling
      tree: *oneflow
      paths: [tools]
      share: 0.5
    - label: build
      tree: *oneflow
      paths: [cmake, '*CMakeLists.txt', '*.cmake', docker, external, '*setup.py', ci, .github,
              '*requirements.txt']
      share: 0.7
    - label: ir
      paths: [oneflow/ir, python/oneflow/ir]
      share: 0.6
    - label: xla
      paths: [oneflow/xrt]
      share: 0.5
    - label: onnx
      paths: [oneflow/python/onnx, python/oneflow/onnx, oneflow/python/test/onnx]
      share: 0.5
    - label: serving
      paths: [oneflow/core/serving, oneflow/python/serving, python/oneflow/serving]
      share: 0.5

    # Operators: their kernels, their definitions and their gradients.
    - label: op
      paths: [oneflow/user, oneflow/core/functional, oneflow/core/autograd/gradient_funcs,
              oneflow/core/ep/*/primitive, oneflow/ir/include/OneFlow/OneFlowUserOps.td,
              oneflow/python/ops, oneflow/python/nn/modules, python/oneflow/nn/modules,
              python/oneflow/nn/functional, python/oneflow/ops]
      share: 0.75
    - label: eager
      tree: *oneflow
      words: [eager]
    - label: graph
      paths: [python/oneflow/nn/graph, 'oneflow/python/nn/graph*', 'oneflow/core/framework/nn_graph.*']
      share: 0.5
    - label: op
      paths: [oneflow/user]
      share: 0.4
    - label: op
      paths: [oneflow/user, oneflow/core/kernel, oneflow/python/test/ops]
      share: 0.6
    - label: op
      words: [op, ops, kernel, kernels, functor, activation, loss]
      paths: [oneflow/user, oneflow/core/kernel, oneflow/core/functional, oneflow/python/ops,
              oneflow/python/test/ops, python/oneflow/nn/modules]
    - label: eager
      paths: [oneflow/core/eager, oneflow/core/vm, oneflow/python/eager, oneflow/core/autograd]
      share: 0.6

    # The rest of the C++ core, then the rest of the Python package.
    - label: system
      paths: [oneflow/core, oneflow/api, oneflow/extension, oneflow/maybe]
      share: 0.25
    - label: python
      paths: [oneflow/python, python/oneflow]
      share: 0.5

draft:
  internal:
    - section: refactor
      title: '^mig\b'  # OneFlow's word for moving code from Python to C++
