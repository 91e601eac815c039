find_package(SPIRV-Tools-opt CONFIG REQUIRED GLOBAL)
find_package(glslang CONFIG REQUIRED GLOBAL)
find_package(spirv_cross_core CONFIG REQUIRED GLOBAL)
find_package(spirv_cross_glsl CONFIG REQUIRED GLOBAL)

# The includes that every shader can reach are part of the program.
set(built_in_includes "")
foreach(name galley/deform.glsl galley/vertex.glsl galley/vertex.hlsl)
  set(path ${PROJECT_SOURCE_DIR}/pipeline/effects/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND built_in_includes "{\"${name}\", R\"shader(${text})shader\"},\n")
endforeach()
string(SHA1 built_in_includes_hash "${built_in_includes}")
configure_file(built_in_includes.hpp.in built_in_includes.hpp @ONLY)

target_include_directories(galley_pipeline PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(galley_pipeline PRIVATE
  block_layout.cpp compiled_effect_content.cpp effect_processor.cpp effect_registration.cpp
  expansion_checks.cpp glslang_compiler.cpp shader_module.cpp shader_reflection.cpp
  shader_sources.cpp source_checks.cpp stage_links.cpp)
target_link_libraries(galley_pipeline PRIVATE
  glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits spirv-cross-glsl)
