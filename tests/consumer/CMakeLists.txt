# A small game that cooks its content and draws it. See docs/installing.md.
cmake_minimum_required(VERSION 4.4)
project(signpost LANGUAGES CXX)

set(GALLEY_URL "" CACHE STRING "A git repository to fetch galley from")
set(GALLEY_FOLDER "" CACHE PATH "A copy of galley to build with the game")

if(GALLEY_URL)
  include(FetchContent)
  FetchContent_Declare(galley GIT_REPOSITORY "${GALLEY_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(galley)
elseif(GALLEY_FOLDER)
  add_subdirectory("${GALLEY_FOLDER}" galley)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(galley 0.1 REQUIRED COMPONENTS runtime tools)
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(signpost main.cpp)
target_link_libraries(signpost PRIVATE galley::opengl OpenGL::OpenGL OpenGL::EGL)
galley_add_content(signpost SOURCE content PACK signpost.glypak STRICT)
