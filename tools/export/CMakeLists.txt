add_subdirectory(texture)

find_package(nlohmann_json CONFIG REQUIRED)

add_library(galley_export STATIC
  export_asset.cpp
  glb/clips.cpp
  glb/document.cpp
  glb/glb_export.cpp
  glb/hierarchy.cpp
  glb/materials.cpp
  glb/meshes.cpp
  glb/opaque_data.cpp
  inspect.cpp
  lone_asset.cpp
  model_images.cpp
  obj_export.cpp
  output_file.cpp
  texture_bytes.cpp
  verify.cpp
)
target_include_directories(galley_export PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(galley_export PRIVATE
  galley::runtime galley_dom galley_texture_export fmt::fmt nlohmann_json::nlohmann_json)
