add_library(galley_runtime STATIC
  allocator.cpp
  archive_reader.cpp
  arena.cpp
  asset.cpp
  asset_name.cpp
  asset_reader.cpp
  blob.cpp
  block_decoder.cpp
  buffer.cpp
  chunk_decoder.cpp
  content_manager.cpp
  content_mounts.cpp
  content_reload.cpp
  context_jobs.cpp
  context_slots.cpp
  cooked_file.cpp
  device.cpp
  device_context.cpp
  effect.cpp
  effect_parameters.cpp
  folder_listings.cpp
  folder_source.cpp
  graphics_resource.cpp
  hand_made.cpp
  loading.cpp
  material.cpp
  memory_source.cpp
  model.cpp
  model_geometry.cpp
  model_reader.cpp
  pack_source.cpp
  residency.cpp
  result.cpp
  slot.cpp
  texture.cpp
  triangle_decoder.cpp
  unzipper.cpp
  vertex_declaration.cpp
  vertex_input.cpp
  vertex_values.cpp
)
if(WIN32)
  target_sources(galley_runtime PRIVATE file_windows.cpp)
  target_link_libraries(galley_runtime PRIVATE ntdll)
else()
  target_sources(galley_runtime PRIVATE file_posix.cpp)
endif()
add_library(galley::runtime ALIAS galley_runtime)
target_include_directories(galley_runtime PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(galley_runtime
  PUBLIC galley::format
  PRIVATE meshoptimizer::meshoptimizer galley::zstd galley::xxhash Threads::Threads)

# A load's time goes to the decoders and the system. The rest is checks and bookkeeping, which are
# compiled for size.
get_target_property(bookkeeping galley_runtime SOURCES)
list(REMOVE_ITEM bookkeeping
  arena.cpp asset_name.cpp chunk_decoder.cpp effect_parameters.cpp model_geometry.cpp
  triangle_decoder.cpp vertex_values.cpp)
set_source_files_properties(${bookkeeping} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
