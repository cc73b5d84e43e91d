harness_dep = declare_dependency(
  link_with: static_library('harness',
    'backends.c', 'fence.c', 'inputs.c', 'invoke.c', 'judge.c', 'problem.c', 'run.c',
    c_args: test_args,
    dependencies: test_deps,
  ),
  compile_args: test_args,
  include_directories: '.',
  dependencies: test_deps,
)

# Each program compiles the reference in the arithmetic that it needs (wide.h).
reference = files('reference.c')
