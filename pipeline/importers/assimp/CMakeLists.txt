find_package(assimp CONFIG REQUIRED GLOBAL)

target_sources(galley_dom PRIVATE connection.cpp)

# Only this program links Assimp.
add_executable(galley-assimp
  worker/assimp_clips.cpp worker/assimp_files.cpp worker/assimp_materials.cpp
  worker/assimp_meshes.cpp worker/assimp_scene.cpp worker/main.cpp worker/ms3d_file.cpp
  worker/ply_file.cpp worker/process_limits.cpp worker/prepare_source.cpp)
target_include_directories(galley-assimp PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(galley-assimp PRIVATE galley_dom assimp::assimp fmt::fmt Threads::Threads)

target_sources(galley_pipeline PRIVATE
  assimp_importer.cpp stated_counts.cpp worker_path.cpp worker_process.cpp)
add_dependencies(galley_pipeline galley-assimp)
set_property(SOURCE assimp_importer.cpp TARGET_DIRECTORY galley_pipeline
  PROPERTY COMPILE_DEFINITIONS GALLEY_ASSIMP_VERSION="${assimp_VERSION}"
    GALLEY_ASSIMP_LIBRARY="$<$<STREQUAL:$<TARGET_PROPERTY:assimp::assimp,TYPE>,SHARED_LIBRARY>:$<TARGET_SONAME_FILE:assimp::assimp>>")
set_property(SOURCE worker_path.cpp TARGET_DIRECTORY galley_pipeline
  PROPERTY COMPILE_DEFINITIONS GALLEY_ASSIMP_WORKER="$<TARGET_FILE:galley-assimp>")

# A tool that links an installed galley compiles worker_path.cpp again, with the place where the
# package is then, and so leaves out the library's copy.
target_sources(galley_pipeline INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/galley/worker_path.cpp>)
target_compile_definitions(galley_pipeline INTERFACE
  $<INSTALL_INTERFACE:GALLEY_ASSIMP_WORKER="$<INSTALL_PREFIX>/${CMAKE_INSTALL_BINDIR}/galley-assimp">)
