# Writes sources, runs the built `galley` on them, and reads what it reports.
add_library(galley_test_project STATIC game_project.cpp)
target_link_libraries(galley_test_project PUBLIC galley_test_support fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(galley_test_project galley)

galley_add_test(builds
  SOURCES awkward_files_test.cpp command_line_test.cpp incremental_test.cpp other_tools_test.cpp
          sharing_test.cpp
  LIBRARIES galley_test_project galley::runtime)
add_test(NAME "builds: with Bazel and Chromium" CONFIGURATIONS all COMMAND builds_tests "[heavy]")

add_test(NAME "samples: cook with no warning"
  COMMAND galley build ${PROJECT_SOURCE_DIR}/content -o samples --strict)
add_test(NAME "samples: load" COMMAND galley verify samples)
add_test(NAME "samples: draw" COMMAND galley-view samples island.gltf --screenshot island.png)
set_tests_properties("samples: cook with no warning" PROPERTIES FIXTURES_SETUP samples)
set_tests_properties("samples: load" "samples: draw" PROPERTIES FIXTURES_REQUIRED samples)
