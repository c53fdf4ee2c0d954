foreach(package IN ITEMS CLI11 EXPAT FastFloat fmt hwy LibArchive LibXml2 nlohmann_json TBB tomlplusplus ZLIB)
  find_package(${package} REQUIRED)
endforeach()
find_library(UTF8PROC utf8proc REQUIRED)
find_library(CMARK cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS cmark-gfm-extensions REQUIRED)
find_library(UCHARDET uchardet REQUIRED)
find_library(ICONV iconv REQUIRED)

# Precompiled, since parsing them is most of the time that a file takes to compile.
set(common_headers <algorithm> <filesystem> <fstream> <functional> <map> <ranges> <Eigen/Core> <ankerl/unordered_dense.h>
                   <fast_float/fast_float.h> <fmt/format.h> <nlohmann/json.hpp> <tbb/parallel_for.h> <tbb/parallel_pipeline.h>)

file(GLOB sources CONFIGURE_DEPENDS adapt/*.cpp analyzer/*.cpp stages/*.cpp corpus/*.cpp distil/*.cpp eval/*.cpp io/*.cpp)
add_library(kenning_native STATIC ${sources})
target_include_directories(kenning_native PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kenning_native
  PUBLIC kenning_train FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json TBB::tbb
  PRIVATE EXPAT::EXPAT hwy::hwy_contrib LibArchive::LibArchive tomlplusplus::tomlplusplus LibXml2::LibXml2 ZLIB::ZLIB
          ${UTF8PROC} ${CMARK} ${CMARK_EXTENSIONS} ${UCHARDET} ${ICONV})

target_precompile_headers(kenning_native PRIVATE ${common_headers})

set(installed_models ${CMAKE_INSTALL_DATADIR}/kenning)
file(RELATIVE_PATH models_from_program /${CMAKE_INSTALL_BINDIR} /${installed_models})
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX /main.cpp$)
add_library(kenning_cli STATIC ${command_sources})
target_link_libraries(kenning_cli PUBLIC kenning_native CLI11::CLI11)
target_precompile_headers(kenning_cli PRIVATE ${common_headers} <CLI/CLI.hpp>)
target_compile_definitions(kenning_cli PUBLIC KENNING_VERSION="${PROJECT_VERSION}")
set_source_files_properties(cli/support.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "KENNING_MODELS_FROM_PROGRAM=\"${models_from_program}\";KENNING_SOURCE_MODELS=\"${PROJECT_SOURCE_DIR}/models\";KENNING_INSTALLED_MODELS=\"${CMAKE_INSTALL_FULL_DATADIR}/kenning\"")

add_executable(kenning_program cli/main.cpp)
target_link_libraries(kenning_program PRIVATE kenning_cli)
set_target_properties(kenning_program PROPERTIES
  OUTPUT_NAME kenning RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS kenning_program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models/ DESTINATION ${installed_models})
