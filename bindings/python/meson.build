python = import('python').find_installation(pure: false)
numpy_include = run_command(python, '-c', 'import numpy; print(numpy.get_include())', check: true)

python.extension_module('_core',
  'src/arguments.c', 'src/module.c', 'src/operand.c', 'src/operations.c', 'src/results.c',
  'src/run.c', 'src/values.c', 'src/walk.c',
  # NumPy's headers cast data pointers to function pointers, which ISO C does not allow.
  c_args: ['-isystem', numpy_include.stdout().strip()],
  override_options: ['warning_level=2'],
  dependencies: [python.dependency(), softmax_dep, libm],
  # Another libsoftmax in the process must not replace this one's functions.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  gnu_symbol_visibility: 'hidden',
  subdir: 'softmax',
  install: true,
  install_tag: 'python-runtime',
)

python.install_sources(
  'softmax/__init__.py', 'softmax/_arguments.py', 'softmax/_core.pyi', 'softmax/_cpm.py',
  'softmax/_jitted.py', 'softmax/_numba.py', 'softmax/_operations.py', 'softmax/py.typed',
  'softmax/torch.py',
  subdir: 'softmax',
)
