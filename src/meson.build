sources = files(
  'api/arithmetic.c', 'api/backend.c', 'api/batch.c', 'api/messages.c', 'api/operations_f32.c',
  'api/operations_f64.c', 'api/prng.c',
)
avx512_sources = []
foreach backend : ['avx2', 'avx512', 'portable', 'neon']
  foreach extent : ['long', 'short', 'row']
    foreach precision : ['f32', 'f64']
      instance = files(f'backends/@backend@/@backend@_@precision@_@extent@.c')
      sources += instance
      avx512_sources += backend == 'avx512' ? instance : []
    endforeach
  endforeach
endforeach

# compiler.h decides which back ends a target gets, and the files of the others are empty.
cpu = host_machine.cpu_family()
shared_args = cpu == 'x86' ? ['-msse2', '-mfpmath=sse'] : []
backends = ['portable']
foreach macro, names : {'SOFTMAX_AVX': ['portable', 'avx2', 'avx512'], 'SOFTMAX_NEON': ['neon']}
  if get_option('simd').allowed() and cc.compiles(f'#include "compiler.h"\n#ifndef @macro@\n#error\n#endif',
    name: macro, include_directories: [public_include, include_directories('.')])
    backends = names
  endif
endforeach
if get_option('simd').require(backends != ['portable'],
  error_message: 'the vector back ends need AArch64 or x86-64, and Clang on Windows').disabled()
  shared_args += '-DSOFTMAX_NO_SIMD'
endif

# With a section for each function, a static link keeps only the operations that it calls.
# LTO cannot inline a kernel, and takes GCC's frames past the stack bound.
library_args = shared_args + cc.get_supported_arguments('-ffunction-sections', '-fdata-sections',
                                                        '-fno-lto')
if host_machine.system() == 'windows' and get_option('default_library') != 'static'
  library_args += '-DSOFTMAX_BUILDING_DLL'
endif

# The speed and the stack bound need optimisation, even in a debug build; -O3 only adds size.
objects = static_library('softmax_objects', sources,
  c_args: library_args,
  include_directories: public_include,
  override_options: ['unity=off'] + (get_option('optimization') == 's' ? [] : ['optimization=2']),
  gnu_symbol_visibility: 'hidden',
  pic: get_option('default_library') != 'static' or get_option('b_staticpic'),
  build_by_default: false,
)

libsoftmax = library('softmax',
  objects: objects.extract_all_objects(recursive: false),
  dependencies: libm,
  # Clang calls memcpy, and binding it on first use would take the loader 3 KiB of stack.
  link_args: cc.get_supported_link_arguments('-Wl,-z,now'),
  version: meson.project_version(),
  soversion: cc.get_define('SOFTMAX_ABI_VERSION', prefix: '#include <softmax.h>',
                           include_directories: public_include),
  install: true,
)

# The shipped objects with their private symbols, for tests and benchmarks.
softmax_objects_dep = declare_dependency(
  link_with: objects,
  include_directories: [public_include, include_directories('.')],
  compile_args: shared_args + ['-ffp-contract=off'],
  dependencies: libm,
)
