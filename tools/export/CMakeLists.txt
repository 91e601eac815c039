add_subdirectory(texture)
