find_package(CLI11 CONFIG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(Vulkan REQUIRED)

# Both APIs behind one small interface.
add_library(galley_renderers STATIC
  egl_context.cpp opengl_renderer.cpp vulkan_bindings.cpp vulkan_gpu.cpp vulkan_pipelines.cpp
  vulkan_renderer.cpp vulkan_swapchain.cpp vulkan_target.cpp)
target_include_directories(galley_renderers PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(galley_renderers PUBLIC GL_GLEXT_PROTOTYPES)
target_link_libraries(galley_renderers
  PUBLIC galley::opengl galley::vulkan OpenGL::OpenGL Vulkan::Vulkan
  PRIVATE OpenGL::EGL)

