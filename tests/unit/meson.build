cmocka = dependency('cmocka')

# Instrumented code has larger frames than the stack bound is about.
instrumented = get_option('b_sanitize') != 'none' or get_option('b_coverage')
instrumented_args = instrumented ? ['-DINSTRUMENTED'] : []

suite_sources = reference + files('main.c', 'check.c', 'example.c', 'flushing.c', 'schedulers.c',
  'policy.c', 'categorical.c', 'draws.c', 'weights.c', 'logarithms.c', 'gradients.c',
  'training.c', 'divergence.c', 'cuts.c', 'rankings.c', 'arguments.c', 'bad_rows.c', 'shapes.c',
  'properties.c', 'extremes.c', 'executors.c', 'embedding.c', 'traps.c',
)
suite = executable('suite', suite_sources,
  c_args: instrumented_args,
  dependencies: [harness_dep, cmocka],
)
foreach backend : backends
  foreach precision : ['f64', 'f32']
    test(f'@backend@ @precision@', suite, args: [backend, precision], suite: 'unit', timeout: 1200)
  endforeach
endforeach

# For a CPU without AVX-512. These objects take the place of the archives' own.
if 'avx512' in backends and cc.has_header('simde/x86/avx512.h')
  executable('emulated_suite', suite_sources, '../harness/backends.c',
    objects: static_library('emulated_avx512',
      avx512_sources,
      c_args: [
        '-mavx2', '-mfma', '-DSOFTMAX_TARGET_BY_FLAGS',
        '-Wno-psabi', '-O1', '-include', meson.current_source_dir() / 'avx512_emulation.h',
      ],
      dependencies: softmax_objects_dep.partial_dependency(compile_args: true, includes: true),
      build_by_default: false,
    ).extract_all_objects(recursive: false),
    c_args: ['-DINSTRUMENTED', '-DEMULATED=true'],
    dependencies: [harness_dep, cmocka],
    build_by_default: false,
  )
endif

test('library',
  executable('library', 'library.c',
    c_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
    dependencies: [harness_dep, cmocka],
  ),
  suite: 'unit',
)

# The program binds its own symbols at start-up, so that only the library's binding is measured.
test('first call',
  executable('first_call', 'first_call.c',
    c_args: test_args + instrumented_args,
    link_with: harness,
    link_args: cc.get_supported_link_arguments('-Wl,-z,now'),
    dependencies: [softmax_dep, threads, libm],
  ),
  suite: 'unit',
  timeout: 300,
)

test('header as C', executable('header_c', 'header.c', dependencies: softmax_dep), suite: 'unit')
if add_languages('cpp', required: false, native: false)
  test('header as C++',
    executable('header_cpp', 'header.cpp',
      override_options: 'cpp_std=c++11',
      dependencies: softmax_dep,
    ),
    suite: 'unit',
  )
else
  test('header as C++', shell, args: skip_args, suite: 'unit')
endif

executable('digest', 'digest.c', dependencies: harness_dep)
