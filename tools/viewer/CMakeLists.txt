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

# The stock effects are cooked like any others, and built into the program.
set(effect_sources ${PROJECT_SOURCE_DIR}/pipeline/effects)
set(effect_names basic.effect pbr.effect)
set(cooked ${CMAKE_CURRENT_BINARY_DIR}/cooked)
set(cooked_effects "")
foreach(name IN LISTS effect_names)
  add_custom_command(OUTPUT ${cooked}/${name}.gly
    COMMAND galley cook ${effect_sources}/${name} --root ${effect_sources} -o ${cooked}
            --depfile ${cooked}/${name}.d
    DEPENDS galley ${effect_sources}/${name}
    DEPFILE ${cooked}/${name}.d
    VERBATIM)
  list(APPEND cooked_effects ${cooked}/${name}.gly)
endforeach()
add_custom_command(OUTPUT stock_effect_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${cooked} "-DNAMES=${effect_names}"
          -DOUTPUT=stock_effect_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_effects.cmake
  DEPENDS ${cooked_effects} embed_effects.cmake
  VERBATIM)
# A library of its own, so that no other source waits for the cooker to be built.
add_library(galley_stock_effects STATIC stock_effect_files.cpp)
target_link_libraries(galley_stock_effects PRIVATE galley::runtime)
set_target_properties(galley_stock_effects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(galley_scene STATIC camera.cpp gpu_pose.cpp instances.cpp scene.cpp stock_content.cpp)
target_link_libraries(galley_scene
  PUBLIC galley_renderers galley::octree glm::glm
  PRIVATE galley_stock_effects)

add_executable(galley-view interactive.cpp main.cpp window.cpp)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_VERSION="${PROJECT_VERSION}")
target_link_libraries(galley-view PRIVATE galley_scene galley_texture_export CLI11::CLI11 fmt::fmt glfw)
