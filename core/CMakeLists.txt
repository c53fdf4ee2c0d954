# The core's libraries are used as headers alone, so the host's copies serve WebAssembly too.
add_library(kenning_headers INTERFACE)
foreach(header IN ITEMS Eigen/Core hwy/highway.h xxhash.h ankerl/unordered_dense.h)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  find_path(${folder} ${header} PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  target_include_directories(kenning_headers SYSTEM INTERFACE ${${folder}})
endforeach()
target_include_directories(kenning_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# What a query needs.
file(GLOB_RECURSE query_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER query_sources EXCLUDE REGEX ^train/)
add_library(kenning STATIC ${query_sources})
target_include_directories(kenning PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(kenning PRIVATE $<BUILD_INTERFACE:kenning_headers>)
target_compile_features(kenning PUBLIC cxx_std_23)
# WebAssembly has no fused multiply-add, and both targets must choose the same parse.
target_compile_options(kenning PRIVATE -ffp-contract=off)

if(EMSCRIPTEN)
  # Files are compiled apart here, since joining them changes what is inlined. Parsing these is most of the time.
  target_precompile_headers(kenning PRIVATE <algorithm> <functional> <ranges> <Eigen/Core> <ankerl/unordered_dense.h> <hwy/highway.h>)
  # xxhash.h would include this inside extern "C", which its templates do not allow.
  set_source_files_properties(format/hash.cpp PROPERTIES COMPILE_OPTIONS "-include;arm_neon.h" SKIP_PRECOMPILE_HEADERS ON)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # With a loop's test moved to its end, GCC keeps two copies of each sum and runs out of registers.
  set_source_files_properties(simd/layer.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-ch)
endif()
if(KENNING_SANITIZE)
  # Unoptimised SIMD is too slow to fuzz. The other targets are left unoptimised, to compile quickly.
  target_compile_options(kenning PRIVATE -O1)
  # Tracing each comparison in the kernels would cost most of the fuzzers' time, and guide nothing.
  target_compile_options(kenning PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize-coverage=trace-cmp>)
  # This file is all xxHash, and every fuzzed model passes through it.
  set_source_files_properties(format/hash.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
endif()

if(NOT EMSCRIPTEN)
  file(GLOB train_sources CONFIGURE_DEPENDS train/*.cpp)
  add_library(kenning_train STATIC ${train_sources})
  target_link_libraries(kenning_train PUBLIC kenning kenning_headers)

  install(TARGETS kenning EXPORT kenning)
  install(DIRECTORY include/kenning TYPE INCLUDE)
  install(EXPORT kenning NAMESPACE kenning:: FILE kenningConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/kenning)
endif()
