cmocka = dependency('cmocka')

# Instrumented code has larger frames than the stack bound is about.
instrumented = get_option('b_sanitize') != 'none' or get_option('b_coverage')

suite = executable('suite',
  'main.c', 'check.c', 'example.c', reference,
  'policy.c', 'categorical.c', 'draws.c', 'weights.c', 'logarithms.c', 'gradients.c',
  'arguments.c', 'bad_rows.c', 'shapes.c', 'properties.c', 'executors.c', 'embedding.c',
  c_args: instrumented ? ['-DINSTRUMENTED'] : [],
  dependencies: [harness_dep, cmocka],
)
foreach backend, _ : isa_args
  foreach precision : ['f64', 'f32']
    test(f'@backend@ @precision@', suite, args: [backend, precision], suite: 'unit', timeout: 1200)
  endforeach
endforeach

test('library',
  executable('library', 'library.c',
    c_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
    dependencies: [harness_dep, cmocka],
  ),
  suite: 'unit',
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
