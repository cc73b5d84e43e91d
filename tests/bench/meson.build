fast_math = ['-O3', '-ffast-math', '-ffp-contract=fast'] + cc.get_supported_arguments('-march=native')
contenders = {
  'library': ['library.c', ['-O2']],
  'plain': ['loops.c', ['-O2']],
  'fast_math': ['loops.c', fast_math],
  'fast_math_avx2': ['loops.c', fast_math + cc.get_supported_arguments('-mno-avx512f')],
}
precisions = {'f32': ['-DREAL=float', '-DSUFFIX=_f32'], 'f64': ['-DREAL=double', '-DSUFFIX=']}
tables = []
foreach name, recipe : contenders
  foreach precision, args : precisions
    tables += static_library(f'@name@_@precision@', recipe[0],
      c_args: recipe[1] + args + f'-DTABLE=@name@_@precision@',
      include_directories: public_include,
      build_by_default: false,
    )
  endforeach
endforeach

# Not linked to the library: compare.py opens each build that it times.
shared_library('contenders', 'timer.c', 'candidates.c',
  link_whole: tables,
  include_directories: public_include,
  dependencies: [libm, dependency('openmp', required: false, disabler: true)],
  build_by_default: false,
)

if host_machine.system() == 'linux' and host_machine.cpu_family() == 'x86_64'
  shared_library('hide_avx512', 'hide_avx512.c', c_args: '-D_GNU_SOURCE', build_by_default: false)
endif

executable('scale', 'scale.c', dependencies: softmax_objects_dep, build_by_default: false)
