galley_add_test(effects
  SOURCES cooking_test.cpp effect_test.cpp material_test.cpp
  LIBRARIES galley_test_context galley::pipeline galley::runtime)
