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

bench = executable('bench', 'bench.c', 'library.c',
  link_with: loops,
  dependencies: softmax_objects_dep,
  build_by_default: false,
)
benchmark('loops', bench, timeout: 900, verbose: true)
