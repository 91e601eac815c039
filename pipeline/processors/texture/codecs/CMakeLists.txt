find_package(astcenc CONFIG REQUIRED GLOBAL)
find_path(GALLEY_hwy_INCLUDE_DIR hwy/highway.h REQUIRED)

# Texel and block formats, with nothing of the DOM, so that `export` can use them too.
add_library(galley_texture_codecs STATIC
  astc.cpp bc1_to_bc5_decoders.cpp bc1_to_bc5_encoders.cpp bc6h_decoder.cpp bc6h_encoder.cpp
  bc7/decoder.cpp bc7/encoder.cpp bc7/search.cpp block_codecs.cpp texels.cpp)
target_link_libraries(galley_texture_codecs PUBLIC galley::format PRIVATE glm::glm astcenc::astcenc)
set_source_files_properties(astc.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_ASTCENC_VERSION="${astcenc_VERSION}")
# Highway's headers are enough. They include bc7/search.cpp again for each instruction set.
target_include_directories(galley_texture_codecs SYSTEM PRIVATE ${GALLEY_hwy_INCLUDE_DIR})
target_include_directories(galley_texture_codecs PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# The search keeps its vectors in registers only when its loops over channels are unrolled.
target_compile_options(galley_texture_codecs PRIVATE $<IF:$<CONFIG:Debug>,-O1,-O3>)
# UBSan's checks on its unrolled arithmetic take minutes to compile.
set_source_files_properties(bc7/search.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=undefined)
