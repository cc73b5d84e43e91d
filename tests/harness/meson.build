# It names no library, so that a test may link the shipped objects or the shared one.
harness = static_library('harness',
  'backends.c', 'dice.c', 'fence.c', 'host.c', 'inputs.c', 'invoke.c', 'judge.c', 'problem.c',
  'run.c', 'stack.c', 'validity.c',
  c_args: test_args,
  dependencies: [softmax_objects_dep.partial_dependency(compile_args: true, includes: true), threads],
)
harness_dep = declare_dependency(
  link_with: harness,
  compile_args: test_args,
  include_directories: '.',
  dependencies: test_deps,
)

# Each program compiles the reference in the arithmetic that it needs (reference/wide.h).
reference = files('reference/categorical.c', 'reference/cut.c', 'reference/gradients.c',
  'reference/row.c', 'reference/truth.c', 'reference/values.c',
)
