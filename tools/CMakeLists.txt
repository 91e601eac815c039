add_subdirectory(export)
add_subdirectory(cli)
add_subdirectory(viewer)
