# Contraction or x87 arithmetic would change the bits from one compiler to the next.
arithmetic_args = ['-ffp-contract=off']
cpu = host_machine.cpu_family()
if cpu == 'x86'
  arithmetic_args += ['-msse2', '-mfpmath=sse']
endif
library_args = arithmetic_args + ['-fno-math-errno']
if host_machine.system() == 'windows' and get_option('default_library') != 'static'
  library_args += '-DSOFTMAX_BUILDING_DLL'
endif

# MinGW's GCC spills AVX registers to a stack that it has not aligned.
misaligns_spills = host_machine.system() == 'windows' and cc.get_id() == 'gcc'
simd = get_option('simd').require(cpu == 'aarch64' or (cpu == 'x86_64' and not misaligns_spills),
  error_message: 'the vector back ends need AArch64 or x86-64, and Clang on Windows',
)
isa_args = {'portable': []}
if simd.allowed() and cpu == 'x86_64'
  isa_args += {'avx2': ['-mavx2', '-mfma'], 'avx512': ['-mavx512f', '-mavx512dq', '-mfma']}
elif simd.allowed()
  isa_args += {'neon': []}
endif

# GCC should interleave independent exponentials, and leave pairs of pointers unvectorised. Clang
# would hoist constants out of loops only to spill them, past the stack bound.
tuning = {
  'gcc': ['-fschedule-insns', '-fsched-pressure', '--param=sched-pressure-algorithm=2',
          '-fno-tree-slp-vectorize'],
  'clang': ['-mllvm', '-disable-machine-licm'],
}.get(cc.get_id(), [])
objects = []
have_isas = []
foreach isa, args : isa_args
  have_isas += '-DSOFTMAX_HAVE_' + isa.to_upper()
  # The speed and the stack bound need optimisation, even in a debug build; -O3 only adds size.
  small = isa == 'portable' and get_option('optimization') == 's'
  objects += static_library(isa, f'backends/@isa@_f32.c', f'backends/@isa@_f64.c',
    c_args: library_args + args + (isa == 'portable' ? [] : tuning),
    include_directories: public_include,
    override_options: small ? [] : ['optimization=2'],
    gnu_symbol_visibility: 'hidden',
    pic: get_option('default_library') != 'static' or get_option('b_staticpic'),
    build_by_default: false,
  ).extract_all_objects(recursive: false)
endforeach
objects += static_library('front',
  'batch.c', 'dispatch.c', 'messages.c', 'operations_f32.c', 'operations_f64.c', 'prng.c',
  c_args: library_args + have_isas,
  include_directories: public_include,
  gnu_symbol_visibility: 'hidden',
  pic: get_option('default_library') != 'static' or get_option('b_staticpic'),
  build_by_default: false,
).extract_all_objects(recursive: false)

libsoftmax = library('softmax',
  objects: objects,
  dependencies: libm,
  version: meson.project_version(),
  soversion: cc.get_define('SOFTMAX_ABI_VERSION', prefix: '#include <softmax.h>',
                           include_directories: public_include),
  install: true,
)

# The shipped objects with their private symbols, for tests and benchmarks.
softmax_objects_dep = declare_dependency(
  link_with: static_library('softmax_objects', objects: objects, build_by_default: false),
  include_directories: [public_include, include_directories('.')],
  compile_args: arithmetic_args,
  dependencies: libm,
)
