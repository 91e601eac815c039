add_library(galley_test_images STATIC sample_images.cpp)
target_include_directories(galley_test_images PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(galley_test_images PUBLIC galley_dom galley_texture_codecs PRIVATE galley::spng)

galley_add_test(textures
  SOURCES block_formats_test.cpp image_importer_test.cpp texture_processor_test.cpp
  LIBRARIES galley_pipeline galley_test_context galley_test_images galley_texture_export
            galley::deflate galley::jpeg galley::webp galley::zstd)
