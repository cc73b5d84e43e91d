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
