add_executable(importers_bench EXCLUDE_FROM_ALL importers_bench.cpp ../support/memory_context.cpp)
target_compile_options(importers_bench PRIVATE -O2)
target_include_directories(importers_bench PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(importers_bench
  PRIVATE galley_pipeline galley_test_support galley_fbx_writer assimp::assimp fmt::fmt)

add_executable(textures_bench EXCLUDE_FROM_ALL textures_bench.cpp)
target_compile_options(textures_bench PRIVATE -O2)
target_link_libraries(textures_bench PRIVATE galley_pipeline galley_test_images galley_test_support galley::spng fmt::fmt)
target_link_libraries(textures_bench PRIVATE galley_pipeline galley_test_images galley_test_support fmt::fmt)
add_executable(animation_bench EXCLUDE_FROM_ALL animation_bench.cpp)
target_compile_options(animation_bench PRIVATE -O2)
target_link_libraries(animation_bench PRIVATE galley_animation_test_support fmt::fmt)

find_package(TinyGLTF CONFIG QUIET)
if(TinyGLTF_FOUND)
  add_executable(load_bench EXCLUDE_FROM_ALL load_bench.cpp)
  target_compile_options(load_bench PRIVATE -O2)
  target_link_libraries(load_bench
    PRIVATE TinyGLTF::TinyGLTF galley::runtime galley_test_support TBB::tbb fmt::fmt)
  add_dependencies(load_bench galley)
endif()
