cli = declare_dependency(
  link_with: static_library('cli', 'cli.c', 'table.c', include_directories: public_include),
  dependencies: [softmax_dep, libm],
)

examples = {
  'minimal': executable('minimal', 'minimal.c', dependencies: softmax_dep),
  'policy': executable('policy', 'policy.c', dependencies: cli),
  'categorical': executable('categorical', 'categorical.c', dependencies: cli),
  'ppo': executable('ppo', 'ppo.c', dependencies: cli),
}

openmp = dependency('openmp', required: false)
if openmp.found()
  examples += {'openmp': executable('openmp', 'openmp.c', dependencies: [cli, openmp])}
endif

nlopt = dependency('nlopt', method: 'pkg-config', required: false)
if nlopt.found()
  examples += {
    'bandit': executable('bandit', 'bandit.c', 'qlearning.c', dependencies: [cli, nlopt]),
  }
endif
