target_sources(galley_pipeline PRIVATE
  material_processor.cpp material_rules.cpp material_settings.cpp texture_requests.cpp)
