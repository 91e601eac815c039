find_package(TinyGLTF CONFIG REQUIRED)

add_executable(galley-bench
  animation_bench.cpp bench.cpp cook_bench.cpp importers_bench.cpp inputs.cpp load_bench.cpp
  textures_bench.cpp)
target_compile_options(galley-bench PRIVATE -O2)
set_target_properties(galley-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# tinygltf comes first, because the Draco archive holds another version of it.
target_link_libraries(galley-bench PRIVATE TinyGLTF::TinyGLTF
  galley_animation_test_support galley_fbx_writer galley_test_images galley::spng
  assimp::assimp fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
# The linker keeps the first copy of each inline function that it meets, so one unoptimised helper
# would slow the libraries under test.
foreach(helper IN ITEMS galley_fbx_writer galley_test_context galley_test_images galley_test_support)
  target_compile_options(${helper} PRIVATE -O2)
endforeach()
add_dependencies(galley-bench galley)
