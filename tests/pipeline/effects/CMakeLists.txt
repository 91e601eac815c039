galley_add_test(effects
  SOURCES cooking_test.cpp effect_test.cpp extension_test.cpp material_test.cpp
  LIBRARIES galley_test_context galley::pipeline galley::runtime)

add_dependencies(effects_tests galley galley-view)

# A test builds the example against an installed copy, with this build's compiler and libraries.
file(CONFIGURE OUTPUT toolchain.cmake CONTENT [[
set(CMAKE_CXX_COMPILER "${CMAKE_CXX_COMPILER}" CACHE STRING "")
set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS "${CMAKE_EXE_LINKER_FLAGS}" CACHE STRING "")
set(CMAKE_PREFIX_PATH "${CMAKE_PREFIX_PATH}" CACHE STRING "")
]])
# It is built here too, where the warnings and the linter reach it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_subdirectory(../../extension extension)
