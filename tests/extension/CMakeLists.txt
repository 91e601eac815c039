# A studio's own content tool, and a game that loads what it cooks. See docs/extending.md.
cmake_minimum_required(VERSION 4.4)
project(studio LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(galley REQUIRED COMPONENTS pipeline)
endif()

add_executable(studio-cook tool.cpp)
target_link_libraries(studio-cook PRIVATE galley::pipeline galley::cli)

add_executable(studio-game game.cpp)
target_link_libraries(studio-game PRIVATE galley::runtime)
galley_add_content(studio-game SOURCE content OUTPUT cooked TOOL studio-cook)
