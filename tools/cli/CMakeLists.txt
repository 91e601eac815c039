find_package(CLI11 CONFIG REQUIRED)

# The command line as a library, so that a studio's own tool is a `main` of a few lines.
add_library(galley_cli STATIC
  build_commands.cpp command_line.cpp completion.cpp cooked_commands.cpp man_page.cpp parser.cpp
  settings_command.cpp terminal.cpp)
add_library(galley::cli ALIAS galley_cli)
target_include_directories(galley_cli
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/pipeline)
target_compile_definitions(galley_cli PRIVATE GALLEY_VERSION="${PROJECT_VERSION}")
target_link_libraries(galley_cli
  PUBLIC galley_pipeline
  PRIVATE galley_export fmt::fmt $<BUILD_INTERFACE:CLI11::CLI11>)

add_executable(galley main.cpp)
add_executable(galley::galley ALIAS galley)
target_link_libraries(galley PRIVATE galley_cli)
add_custom_command(TARGET galley POST_BUILD COMMAND galley --man > galley.1 BYPRODUCTS galley.1 VERBATIM)
