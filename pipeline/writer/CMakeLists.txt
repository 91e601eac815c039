target_sources(galley_pipeline PRIVATE
  animation_writer.cpp blob_writer.cpp cooked_writer.cpp effect_writer.cpp material_writer.cpp
  model_writer.cpp property_writer.cpp texture_writer.cpp triangle_encoder.cpp)
