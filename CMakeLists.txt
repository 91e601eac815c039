cmake_minimum_required(VERSION 4.4)
project(galley VERSION 0.1.0 DESCRIPTION "A content pipeline for games, and its loader" LANGUAGES C CXX)

include(CMakeDependentOption)
include(GNUInstallDirs)

cmake_dependent_option(GALLEY_BUILD_PIPELINE "Build the pipeline and its tool, not only the runtime"
  ON "LINUX;NOT CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(GALLEY_BUILD_VIEWER "Build galley-view"
  ${PROJECT_IS_TOP_LEVEL} GALLEY_BUILD_PIPELINE OFF)
cmake_dependent_option(GALLEY_BUILD_TESTS "Build the tests"
  ${PROJECT_IS_TOP_LEVEL} GALLEY_BUILD_VIEWER OFF)
option(GALLEY_INSTALL "Add galley to what `cmake --install` puts in place" ${PROJECT_IS_TOP_LEVEL})
option(GALLEY_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

include(tools/cmake/project_settings.cmake)
include(tools/cmake/galley_add_content.cmake)

# Inside a game's build, only what the game uses is compiled.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT GALLEY_INSTALL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(runtime)
if(GALLEY_BUILD_PIPELINE)
  add_subdirectory(pipeline)
  add_subdirectory(tools)
endif()
if(GALLEY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(GALLEY_INSTALL)
  include(tools/cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(tools/cmake/packages.cmake)
  endif()
endif()
