# Each script takes the path of its program, and reports a skip if there is none.
foreach name : ['minimal', 'policy', 'categorical', 'openmp', 'bandit']
  test(name, find_program(name + '.sh'),
    args: examples.get(name, []), suite: 'examples', timeout: 120)
endforeach

test('readme', find_program('readme.sh'),
  args: ['README.md', 'examples/minimal.c'],
  workdir: meson.project_source_root(), suite: 'examples')
