add_executable(kenning_wasm bindings.cpp)
set_target_properties(kenning_wasm PROPERTIES OUTPUT_NAME kenning)
target_link_libraries(kenning_wasm PRIVATE kenning kenning_headers embind)
target_link_options(kenning_wasm PRIVATE
  -O3 -msimd128 -fwasm-exceptions --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
  -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPU32,HEAPF32
  # V8 compiles a function whole, when it is first called and again when it is hot. With link-time
  # optimisation or more inlining, loading is a few huge functions, and takes half as long again.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
  # No code is made from strings, so a strict Content-Security-Policy allows it.
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
  # The package brings its own, and this would only add to the download.
  -sTEXTDECODER=0
  # Small steps keep the heap close to what is in use.
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_HEAP=7MB -sMEMORY_GROWTH_GEOMETRIC_CAP=1MB -sSTACK_SIZE=128KB)
