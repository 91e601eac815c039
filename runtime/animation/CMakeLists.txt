target_sources(galley_runtime PRIVATE
  animation_reader.cpp binding.cpp clip_reader.cpp deforming.cpp posing.cpp sampling.cpp)
target_include_directories(galley_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
