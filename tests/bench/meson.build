loop_args = {
  'plain': ['-O2'],
  'fast_math': ['-O3', '-ffast-math', '-ffp-contract=fast'] + cc.get_supported_arguments('-march=native'),
}
loops = []
foreach style, args : loop_args
  foreach suffix, type : {'f32': 'float', 'f64': 'double'}
    loops += static_library(f'@style@_@suffix@', 'loops.c',
      c_args: args + [f'-DREAL=@type@', f'-DTABLE=@style@_@suffix@'],
      include_directories: public_include,
      build_by_default: false,
    )
  endforeach
endforeach

openmp = dependency('openmp', required: false, disabler: true)
bench = executable('bench', 'bench.c', 'library.c',
  link_with: loops,
  dependencies: [harness_dep, openmp],
  build_by_default: false,
)
benchmark('loops', bench, timeout: 900, verbose: true)

# For compare.py, with the library as users link it.
shared_module('contenders', 'library.c',
  link_whole: loops,
  link_with: libsoftmax,
  include_directories: public_include,
  dependencies: [libm, openmp],
  build_by_default: false,
)

executable('scale', 'scale.c', dependencies: softmax_objects_dep, build_by_default: false)
