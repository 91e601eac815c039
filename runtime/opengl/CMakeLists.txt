# Only the header is needed: the game's GetProcAddress finds every function.
find_path(GALLEY_GLCOREARB_INCLUDE_DIR GL/glcorearb.h)
if(NOT GALLEY_GLCOREARB_INCLUDE_DIR)
  message(STATUS "galley: there is no GL/glcorearb.h, so galley::opengl is left out")
  return()
endif()

add_library(galley_opengl STATIC context.cpp opengl_device.cpp programs.cpp textures.cpp)
add_library(galley::opengl ALIAS galley_opengl)
target_include_directories(galley_opengl PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(galley_opengl SYSTEM PRIVATE ${GALLEY_GLCOREARB_INCLUDE_DIR})
target_link_libraries(galley_opengl PUBLIC galley::runtime)
