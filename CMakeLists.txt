cmake_minimum_required(VERSION 4.4)
project(kenning VERSION 0.2.0 LANGUAGES CXX)

option(KENNING_NATIVE_CPU "Use every instruction of the building machine's processor" ON)
option(KENNING_TESTS "Build the tests and benchmarks" OFF)
option(KENNING_SANITIZE "Build with ASan and UBSan, and with Clang build the fuzzers" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(GNUInstallDirs)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Lets ccache reuse precompiled headers.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
else()
  # GCC takes a source file for a header when several are compiled as one.
  add_compile_options(-Wno-subobject-linkage)
  # These fire inside GCC's own SIMD headers, and differ by processor.
  add_compile_options(-Wno-maybe-uninitialized -Wno-error=array-bounds)
endif()
# Kernels keep vectors in arrays, which needs vectors of a fixed size.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV)")

if(EMSCRIPTEN)
  # Eigen vectorises through the SSE names, which Emscripten maps to WebAssembly SIMD.
  add_compile_options(-msimd128 -msse4.2 -fwasm-exceptions)
elseif(KENNING_NATIVE_CPU)
  add_compile_options(-march=native)
endif()
if(KENNING_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # Instrumenting these unrolled kernels takes over two minutes for each file that multiplies matrices.
  add_compile_definitions(EIGEN_USE_AVX512_GEMM_KERNELS=0 EIGEN_USE_AVX512_TRSM_KERNELS=0)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endif()

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  add_subdirectory(native)
  if(KENNING_TESTS)
    add_subdirectory(tests)
  endif()
endif()
