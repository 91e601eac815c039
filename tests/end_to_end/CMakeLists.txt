# Writes sources, runs the built `galley` on them, and reads what it reports.
add_library(galley_test_project STATIC game_project.cpp)
target_link_libraries(galley_test_project PUBLIC galley_test_support fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(galley_test_project galley)

galley_add_test(builds
  SOURCES command_line_test.cpp incremental_test.cpp other_tools_test.cpp sharing_test.cpp
  LIBRARIES galley_test_project galley::runtime)
add_test(NAME "builds: with Bazel and Chromium" CONFIGURATIONS all COMMAND builds_tests "[heavy]")
