# The harness maps guard pages.
test_args = ['-D_DEFAULT_SOURCE']
threads = dependency('threads')
test_deps = [softmax_objects_dep, threads]

# A test that cannot be built here runs this instead, to be reported as skipped.
shell = find_program('sh')
skip_args = ['-c', 'exit 77']

subdir('harness')
subdir('unit')
subdir('accuracy')
subdir('bench')
if get_option('examples')
  subdir('examples')
endif
