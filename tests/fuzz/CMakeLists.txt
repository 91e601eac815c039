option(GALLEY_LIBFUZZER "Link the fuzz targets to libFuzzer, which needs clang and a sanitizer" OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(galley_fuzz_support STATIC
  cook_source.cpp play_asset.cpp play_model.cpp sample_build.cpp
  ../pipeline/builder/toy_project.cpp ../runtime/cooked_files.cpp ../runtime/fake_device.cpp)
target_include_directories(galley_fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/pipeline)
# Its files see the same names in the runtime and in the pipeline.
set_target_properties(galley_fuzz_support PROPERTIES UNITY_BUILD OFF)
target_link_libraries(galley_fuzz_support
  PUBLIC galley_test_context galley::pipeline galley::runtime galley_export
  PRIVATE fmt::fmt galley::xxhash)

# Every build compiles both, and links one.
add_library(galley_fuzz_entry OBJECT libfuzzer_entry.cpp)
add_library(galley_fuzz_replay OBJECT replay_main.cpp)
target_link_libraries(galley_fuzz_entry PUBLIC galley_test_support TBB::tbb)
target_link_libraries(galley_fuzz_replay PUBLIC galley_test_support)

set(driver galley_fuzz_replay)
if(GALLEY_LIBFUZZER)
  set(driver galley_fuzz_entry)
  set(brief_run -seed=1 -runs=3000 -malloc_limit_mb=1024)
  foreach(library galley_runtime galley_dom galley_pipeline)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  target_compile_options(galley_fuzz_support PRIVATE -O1)
  target_compile_options(galley_fuzz_entry PRIVATE -O1 -fno-sanitize=all)
  target_link_options(galley_fuzz_entry INTERFACE -fsanitize=fuzzer)
endif()

add_executable(make_seeds make_seeds.cpp ../pipeline/animation/scenes.cpp)
target_link_libraries(make_seeds PRIVATE galley_fuzz_support)
add_dependencies(make_seeds fbx_tests importers_tests textures_tests)
add_custom_target(fuzzers DEPENDS make_seeds)

add_test(NAME "fuzz: make seeds" COMMAND make_seeds seeds)
add_test(NAME "fuzz: remove seeds" COMMAND ${CMAKE_COMMAND} -E rm -r seeds)
set_tests_properties("fuzz: make seeds" PROPERTIES FIXTURES_SETUP seeds LABELS fuzz)
set_tests_properties("fuzz: remove seeds" PROPERTIES FIXTURES_CLEANUP seeds LABELS fuzz)

foreach(name cache dds fbx gltf gly image ktx2 obj pack records)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${driver} galley_fuzz_support)
  add_dependencies(fuzzers ${name}_fuzzer)
  add_test(NAME "fuzz: ${name}" COMMAND ${name}_fuzzer ${brief_run} seeds/${name})
  set_tests_properties("fuzz: ${name}" PROPERTIES FIXTURES_REQUIRED seeds LABELS fuzz)
endforeach()

galley_add_test(findings SOURCES findings_test.cpp LIBRARIES galley_fuzz_support)
