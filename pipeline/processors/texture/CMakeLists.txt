add_subdirectory(codecs)

target_sources(galley_pipeline PRIVATE
  alpha.cpp compression.cpp normal_map.cpp picture.cpp resample.cpp texture_processor.cpp
  texture_registration.cpp texture_settings.cpp)
target_link_libraries(galley_pipeline PRIVATE galley_texture_codecs)
