find_package(TinyGLTF CONFIG REQUIRED)

add_compile_options(-O2)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# The linker keeps the first copy of each inline function that it meets, so one unoptimised helper
# would slow the libraries under test.
foreach(helper IN ITEMS galley_fbx_writer galley_test_context galley_test_images galley_test_support)
  target_compile_options(${helper} PRIVATE -O2)
endforeach()

add_library(galley_bench_support STATIC bench.cpp inputs.cpp)
target_link_libraries(galley_bench_support
  PUBLIC galley_test_context galley_test_images fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(galley-load-bench load_bench.cpp)
target_link_libraries(galley-load-bench
  PRIVATE galley_bench_support galley::runtime TBB::tbb TinyGLTF::TinyGLTF)

add_executable(galley-bench
  animation_bench.cpp cook_bench.cpp devices_bench.cpp importers_bench.cpp main.cpp textures_bench.cpp)
target_link_libraries(galley-bench PRIVATE
  galley_bench_support galley_animation_test_support galley_fbx_writer galley_renderers galley::spng
  assimp::assimp)
add_dependencies(galley-bench galley galley-load-bench)
