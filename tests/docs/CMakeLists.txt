file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_custom_command(OUTPUT ${samples}/stamp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=${samples} -P ${CMAKE_CURRENT_SOURCE_DIR}/extract_samples.cmake
  DEPENDS ${pages} extract_samples.cmake game_samples.cpp tool_samples.cpp
  VERBATIM)

add_library(galley_doc_samples OBJECT game_samples.cpp tool_samples.cpp)
set_source_files_properties(game_samples.cpp tool_samples.cpp PROPERTIES OBJECT_DEPENDS ${samples}/stamp)
target_include_directories(galley_doc_samples PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(galley_doc_samples PRIVATE galley::cli galley::octree galley::opengl galley::vulkan)
target_compile_definitions(galley_doc_samples PRIVATE GL_GLEXT_PROTOTYPES)
# A sample stops once it has made its point.
target_compile_options(galley_doc_samples PRIVATE
  -Wno-unused-variable -Wno-unused-but-set-variable -Wno-unused-result -Wno-unused-value
  -Wno-misleading-indentation)

add_test(NAME "docs: the samples of settings, shaders and CMake work"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/samples_test ${PROJECT_BINARY_DIR} ${samples})
add_test(NAME "docs: the names that stand for XNA's exist"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/xna_names_test $<TARGET_FILE:galley>)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS docs)
