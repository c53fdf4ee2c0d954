find_package(Catch2 3 REQUIRED)

function(add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE kenning_native)
  target_compile_definitions(${name} PRIVATE KENNING_SOURCE="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

add_test_program(kenning_tests core/*.cpp native/*.cpp)
target_link_libraries(kenning_tests PRIVATE Catch2::Catch2WithMain)
target_precompile_headers(kenning_tests PRIVATE support/testing.h)

add_test_program(kenning_bench bench/*.cpp)
target_link_libraries(kenning_bench PRIVATE kenning_cli)

if(KENNING_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_test_program(kenning_fuzz fuzz/*.cpp)
  target_link_options(kenning_fuzz PRIVATE -fsanitize=fuzzer)
endif()
