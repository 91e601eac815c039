# On its own, this builds the runtime and print-values for any platform. See tools/lanes.
cmake_minimum_required(VERSION 4.4)
project(portable LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(../.. galley)
endif()

add_executable(print-values print_values.cpp)
set_target_properties(print-values PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
target_link_libraries(print-values PRIVATE galley::runtime)
