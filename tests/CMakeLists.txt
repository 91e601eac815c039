find_package(Catch2 CONFIG REQUIRED)
include(Catch)

# Tests spend their time in the libraries, so optimising them would only slow the build.
add_compile_options(-O0)
# For Catch2's use of __COUNTER__.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)

add_subdirectory(support)

# galley_add_test(<name> SOURCES <file>... LIBRARIES <target>...) makes the program <name>_tests,
# whose cases CTest runs under the label <name>. It may include the pipeline's private headers.
function(galley_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
  target_link_libraries(${name}_tests PRIVATE galley_test_support Catch2::Catch2WithMain ${arg_LIBRARIES})
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES LABELS ${name})
endfunction()

add_subdirectory(runtime)
add_subdirectory(devices)
add_subdirectory(pipeline/animation)
add_subdirectory(pipeline/builder)
add_subdirectory(pipeline/effects)
add_subdirectory(pipeline/fbx)
add_subdirectory(pipeline/importers)
add_subdirectory(pipeline/models)
add_subdirectory(pipeline/properties)
add_subdirectory(pipeline/textures)
add_subdirectory(end_to_end)
add_subdirectory(docs)
add_subdirectory(packaging)
add_subdirectory(portable)
add_subdirectory(fixtures)
add_subdirectory(structure)
add_subdirectory(fuzz)
add_subdirectory(bench)
