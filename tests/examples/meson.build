# Each script takes the path of its program, and reports a skip if there is none.
foreach name : ['minimal', 'policy', 'categorical', 'ppo', 'openmp', 'bandit']
  test(name, find_program(name + '.sh'),
    args: examples.get(name, []), suite: 'examples', timeout: 120)
endforeach

test('readme', find_program('readme.sh'),
  args: ['README.md', 'examples/minimal.c'],
  workdir: meson.project_source_root(), suite: 'examples')

snippets = custom_target(
  input: '../../docs/reference.md',
  output: 'reference_snippets.h',
  command: [find_program('c_blocks.sh'), '@INPUT@'],
  capture: true,
)
test('reference',
  executable('reference', 'reference.c', snippets,
    dependencies: [softmax_dep, libm, dependency('cmocka')],
  ),
  suite: 'examples',
)
