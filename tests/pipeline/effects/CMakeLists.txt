galley_add_test(effects
  SOURCES effect_test.cpp
  LIBRARIES galley_test_context galley::pipeline)
