galley_find_c_library(draco draco/compression/decode.h)

target_sources(galley_pipeline PRIVATE
  accessor.cpp animations.cpp data_uri.cpp document.cpp draco.cpp gltf_importer.cpp json.cpp materials.cpp
  meshes.cpp meshopt.cpp nodes.cpp properties.cpp vertex_set.cpp)
target_link_libraries(galley_pipeline PRIVATE simdjson::simdjson galley::draco)
