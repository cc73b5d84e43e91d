# For add_subdirectory and FetchContent: defines softmax::softmax, a static library. Meson is the
# project's own build, which also installs and tests.
cmake_minimum_required(VERSION 3.13...4.0)
project(softmax LANGUAGES C)
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "libsoftmax needs GCC or Clang; in Visual Studio, use clang-cl (-T ClangCL)")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(softmax STATIC ${sources})
add_library(softmax::softmax ALIAS softmax)
target_include_directories(softmax PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
get_property(pic GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set_target_properties(softmax PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ${pic} UNITY_BUILD OFF)

# These follow the parent's flags. The speed and the stack bound need optimisation in any build.
set(options $<IF:$<CONFIG:MinSizeRel>,-Os,-O2> -fno-lto -fno-fast-math -ffp-contract=off
  -ffunction-sections -fdata-sections)
include(CheckSymbolExists)
check_symbol_exists(__i386__ "" SOFTMAX_ON_X86_32)
if(SOFTMAX_ON_X86_32)
  list(APPEND options -msse2 -mfpmath=sse)
endif()
if(MSVC) # clang-cl ignores them otherwise.
  list(TRANSFORM options PREPEND /clang:)
endif()
target_compile_options(softmax PRIVATE ${options})

include(src/cmake/softmaxLinking.cmake)
softmax_link_static(softmax)
