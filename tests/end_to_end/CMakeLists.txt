# Writes sources, runs the built `galley` on them, and reads what it reports.
add_library(galley_test_project STATIC game_project.cpp)
target_link_libraries(galley_test_project PUBLIC galley_test_support fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(galley_test_project galley)
