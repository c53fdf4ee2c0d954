foreach(package IN ITEMS CLI11 EXPAT FastFloat fmt LibArchive nlohmann_json TBB tomlplusplus)
  find_package(${package} REQUIRED)
endforeach()
find_library(UTF8PROC utf8proc REQUIRED)
find_library(CMARK cmark-gfm REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS analyzer/*.cpp build/*.cpp corpus/*.cpp eval/*.cpp io/*.cpp)
add_library(kenning_native STATIC ${sources})
target_include_directories(kenning_native PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kenning_native
  PUBLIC kenning_train FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json TBB::tbb
  PRIVATE EXPAT::EXPAT LibArchive::LibArchive tomlplusplus::tomlplusplus ${UTF8PROC} ${CMARK})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kenning_program ${command_sources})
target_link_libraries(kenning_program PRIVATE kenning_native CLI11::CLI11)
set(installed_models ${CMAKE_INSTALL_DATADIR}/kenning)
file(RELATIVE_PATH models_from_program /${CMAKE_INSTALL_BINDIR} /${installed_models})
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS
  "KENNING_VERSION=\"${PROJECT_VERSION}\";KENNING_MODELS_FROM_PROGRAM=\"${models_from_program}\";KENNING_SOURCE_MODELS=\"${PROJECT_SOURCE_DIR}/models\"")
set_target_properties(kenning_program PROPERTIES
  OUTPUT_NAME kenning RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS kenning_program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models/ DESTINATION ${installed_models})
