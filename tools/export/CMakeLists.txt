add_subdirectory(texture)

find_package(nlohmann_json CONFIG REQUIRED)

add_library(galley_export STATIC
  export_asset.cpp
  inspect.cpp
  lone_asset.cpp
  obj_export.cpp
  output_file.cpp
  texture_bytes.cpp
  verify.cpp
)
target_include_directories(galley_export PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(galley_export PRIVATE
  galley::runtime galley_dom galley_texture_export fmt::fmt nlohmann_json::nlohmann_json)
