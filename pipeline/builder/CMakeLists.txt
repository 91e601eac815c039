find_package(CURL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)
find_path(GALLEY_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

target_sources(galley_pipeline PRIVATE
  archive.cpp asset_builder.cpp asset_graph.cpp build.cpp cache.cpp catalog.cpp cook.cpp cooker.cpp
  depfile.cpp digest.cpp files.cpp folder_store.cpp glob.cpp head_start.cpp http_store.cpp namesakes.cpp
  output_folder.cpp pack.cpp pack_inputs.cpp path_lookup.cpp paths.cpp project.cpp project_settings.cpp recipe.cpp record_store.cpp
  report.cpp report_page.cpp scheduler.cpp snapshot.cpp source_reader.cpp source_tree.cpp staleness.cpp watch.cpp)
set_source_files_properties(project.cpp TARGET_DIRECTORY galley_pipeline
  PROPERTIES COMPILE_DEFINITIONS "GALLEY_VERSION=\"${PROJECT_VERSION}\"")

# Of libcurl and toml++ only the headers are used: see http_store.cpp and project_settings.cpp.
target_include_directories(galley_pipeline SYSTEM PRIVATE ${CURL_INCLUDE_DIRS} ${GALLEY_TOML_INCLUDE_DIR})
target_link_libraries(galley_pipeline PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
