target_sources(galley_pipeline PRIVATE animation_writer.cpp)
target_sources(galley_pipeline PRIVATE cooked_writer.cpp model_writer.cpp)
target_sources(galley_pipeline PRIVATE material_writer.cpp property_writer.cpp)
target_sources(galley_pipeline PRIVATE texture_writer.cpp)
