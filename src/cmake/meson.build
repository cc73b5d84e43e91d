# Plain templates, because meson's cmake module would need CMake wherever the library is built.
package = {
  'version': meson.project_version(),
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'pointer_size': cc.sizeof('void *'),
}
destination = get_option('libdir') / 'cmake' / 'softmax'
install_data('softmaxLinking.cmake', install_dir: destination, install_tag: 'devel')
foreach name : ['softmaxConfig.cmake', 'softmaxConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: package, format: 'cmake@',
    install_dir: destination, install_tag: 'devel')
endforeach
