mpfr = dependency('mpfr', required: false)
if mpfr.found()
  test('operations',
    executable('ulp', 'ulp.c', reference,
      c_args: '-DREFERENCE_MPFR',
      dependencies: [harness_dep, mpfr],
    ),
    suite: 'accuracy',
    timeout: 1200,
  )
else
  test('operations', shell, args: skip_args, suite: 'accuracy')
endif

rounding_args = {'scalar': []}
if 'avx2' in backends
  rounding_args += {'fused': ['-mfma']}
endif
foreach rounding, args : rounding_args
  foreach bits : ['32', '64']
    test(f'exp and log @rounding@ f@bits@',
      executable(f'elementary_@rounding@_f@bits@', 'elementary.c',
        c_args: test_args + args + [f'-DREAL_BITS=@bits@'],
        dependencies: softmax_objects_dep,
      ),
      suite: 'accuracy',
      timeout: 300,
    )
  endforeach
endforeach

python = import('python').find_installation(modules: 'mpmath', required: false)
if python.found()
  test('coefficients', python,
    args: files('fit_polynomials.py', '../../src/math/coefficients.h'),
    suite: 'accuracy',
    timeout: 300,
  )
else
  test('coefficients', shell, args: skip_args, suite: 'accuracy')
endif
