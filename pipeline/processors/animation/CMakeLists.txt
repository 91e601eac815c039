target_sources(galley_pipeline PRIVATE
  animation_processor.cpp
  animation_settings.cpp
  clip_bounds.cpp
  clip_encoder.cpp
  clip_rig.cpp
  clip_sources.cpp
  curve.cpp
  curve_fit.cpp
  error_budget.cpp
  model_shape.cpp
  morph_targets.cpp
  skin_weights.cpp
)
