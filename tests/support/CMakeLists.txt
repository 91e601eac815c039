add_library(galley_test_support STATIC paths.cpp run_program.cpp saved_inputs.cpp scratch_folder.cpp)
target_include_directories(galley_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "GALLEY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";GALLEY_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(galley_test_context STATIC memory_context.cpp)
target_link_libraries(galley_test_context PUBLIC galley_test_support galley_dom)
