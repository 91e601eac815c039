# Only the headers are needed: the game's vkGetInstanceProcAddr finds every function.
find_path(GALLEY_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
if(NOT GALLEY_VULKAN_INCLUDE_DIR)
  message(STATUS "galley: there is no vulkan/vulkan_core.h, so galley::vulkan is left out")
  return()
endif()

add_library(galley_vulkan STATIC
  block_allocator.cpp context.cpp formats.cpp objects.cpp staging_ring.cpp transfer_queue.cpp
  vulkan_device.cpp)
add_library(galley::vulkan ALIAS galley_vulkan)
target_include_directories(galley_vulkan PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(galley_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${GALLEY_VULKAN_INCLUDE_DIR}>)
target_link_libraries(galley_vulkan PUBLIC galley::runtime)
