target_sources(galley_dom PRIVATE
  cache_order.cpp
  corners.cpp
  mesh_builder.cpp
  mesh_transform.cpp
  normals.cpp
  regions.cpp
  scene_content.cpp
  tangents.cpp
  transform.cpp
  triangulate.cpp
  validate_scene.cpp
  vertex_content.cpp
  weld.cpp)
