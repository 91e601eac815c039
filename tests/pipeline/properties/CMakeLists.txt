galley_add_test(properties
  SOURCES limits_test.cpp random_scene.cpp round_trip_test.cpp ../animation/scenes.cpp
  LIBRARIES galley_animation_test_support galley_export fmt::fmt)
