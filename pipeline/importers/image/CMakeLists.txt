galley_find_c_library(deflate libdeflate.h)
galley_find_c_library(jpeg jpeglib.h)
galley_find_c_library(spng spng.h)
galley_find_c_library(webp webp/decode.h)

target_sources(galley_pipeline PRIVATE
  bitmap_rows.cpp bmp_decoder.cpp dds_decoder.cpp image_file.cpp image_importer.cpp jpeg_decoder.cpp
  ktx2_decoder.cpp png_decoder.cpp png_rows.cpp psd_decoder.cpp radiance_decoder.cpp
  stored_formats.cpp stored_texels.cpp tga_decoder.cpp webp_decoder.cpp)
target_link_libraries(galley_pipeline PRIVATE galley::deflate galley::jpeg galley::spng galley::webp)
