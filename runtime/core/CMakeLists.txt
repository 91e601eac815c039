add_library(galley_runtime STATIC
  allocator.cpp
  device.cpp
  effect.cpp
  effect_parameters.cpp
  result.cpp
  vertex_input.cpp
)
add_library(galley::runtime ALIAS galley_runtime)
target_include_directories(galley_runtime PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(galley_runtime
  PUBLIC galley::format
  PRIVATE meshoptimizer::meshoptimizer galley::zstd galley::xxhash Threads::Threads)
