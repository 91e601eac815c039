add_library(galley_octree STATIC frustum.cpp octree.cpp)
add_library(galley::octree ALIAS galley_octree)
target_include_directories(galley_octree PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(galley_octree PUBLIC galley::runtime)
