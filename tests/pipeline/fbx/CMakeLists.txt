# The reader benchmark makes its large file with this too.
add_library(galley_fbx_writer STATIC fbx_writer.cpp)
target_include_directories(galley_fbx_writer
  PUBLIC ${PROJECT_SOURCE_DIR}/tests PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(galley_fbx_writer PRIVATE galley_pipeline galley::deflate fmt::fmt)

galley_add_test(fbx
  SOURCES animation_test.cpp container_test.cpp fbx_text.cpp posed_scene.cpp scene_test.cpp
  LIBRARIES galley_fbx_writer galley_pipeline galley_test_context fmt::fmt)
