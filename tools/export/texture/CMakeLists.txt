add_library(galley_texture_export STATIC dds_export.cpp ktx2_export.cpp png_export.cpp)
target_include_directories(galley_texture_export
  PUBLIC ${PROJECT_SOURCE_DIR}/tools
  PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(galley_texture_export
  PUBLIC galley::format
  PRIVATE galley_texture_codecs galley::spng fmt::fmt)
