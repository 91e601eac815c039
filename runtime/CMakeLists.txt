add_library(galley_format INTERFACE)
add_library(galley::format ALIAS galley_format)
target_include_directories(galley_format INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/format/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(galley_format INTERFACE cxx_std_23)

add_compile_options(-fno-exceptions -fno-rtti)

add_subdirectory(core)
add_subdirectory(animation)
add_subdirectory(octree)
add_subdirectory(opengl)
add_subdirectory(vulkan)
