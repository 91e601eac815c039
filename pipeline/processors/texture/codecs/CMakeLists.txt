galley_find_c_library(astcenc astcenc.h)

# Texel and block formats, with nothing of the DOM, so that `export` can use them too.
add_library(galley_texture_codecs STATIC
  astc.cpp bc1_to_bc5_decoders.cpp bc1_to_bc5_encoders.cpp bc6h_decoder.cpp bc6h_encoder.cpp
  bc7_decoder.cpp block_codecs.cpp texels.cpp)
target_link_libraries(galley_texture_codecs PUBLIC galley::format PRIVATE glm::glm galley::astcenc)
