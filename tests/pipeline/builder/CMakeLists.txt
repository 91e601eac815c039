galley_add_test(builder SOURCES engine_test.cpp parts_test.cpp toy_project.cpp
  LIBRARIES galley_pipeline fmt::fmt)
