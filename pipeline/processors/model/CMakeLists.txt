target_sources(galley_pipeline PRIVATE
  bounds.cpp
  fixed_layout.cpp
  flatten.cpp
  levels_of_detail.cpp
  meetings.cpp
  merge_meshes.cpp
  meshlets.cpp
  model_assembly.cpp
  model_processor.cpp
  model_settings.cpp
  patches.cpp
  position_grid.cpp
  scene_cleanup.cpp
  vertex_packing.cpp
  vertex_plan.cpp)
