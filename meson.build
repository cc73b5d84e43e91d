project('softmax', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.1',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
libm = cc.find_library('m', required: false)
public_include = include_directories('include')
# With it, a static link keeps only the operations that the program calls.
gc_sections = cc.get_supported_link_arguments(
  host_machine.system() == 'darwin' ? '-Wl,-dead_strip' : '-Wl,--gc-sections',
)

subdir('src')

softmax_dep = declare_dependency(link_with: libsoftmax, include_directories: public_include)
meson.override_dependency('softmax', softmax_dep)
install_headers('include/softmax.h')
import('pkgconfig').generate(libsoftmax,
  description: 'Softmax policies, choices and likelihoods',
  libraries_private: gc_sections,
)
subdir('src/cmake')

if get_option('python')
  subdir('bindings/python')
endif
if get_option('examples')
  subdir('examples')
endif
if get_option('tests')
  subdir('tests')
endif
