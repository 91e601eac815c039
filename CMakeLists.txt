cmake_minimum_required(VERSION 3.25)
project(galley VERSION 0.1.0 DESCRIPTION "A content pipeline for games, and its loader" LANGUAGES C CXX)

option(GALLEY_BUILD_PIPELINE "Build the pipeline and the tools, not only the runtime" ON)
option(GALLEY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GALLEY_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

include(GNUInstallDirs)
include(tools/cmake/project_settings.cmake)

add_subdirectory(runtime)
if(GALLEY_BUILD_PIPELINE)
  add_subdirectory(pipeline)
  add_subdirectory(tools)
  if(GALLEY_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(tools/cmake/install.cmake)
