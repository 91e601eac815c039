galley_add_test(models
  SOURCES cooked_model.cpp shapes.cpp
          detail_test.cpp mesh_helpers_test.cpp model_processor_test.cpp precision_test.cpp
  LIBRARIES galley::pipeline galley::runtime galley_test_context meshoptimizer::meshoptimizer)
