galley_add_test(importers
  SOURCES assimp_test.cpp gltf_test.cpp obj_test.cpp
  LIBRARIES galley_pipeline galley_test_context galley_test_project galley::draco meshoptimizer::meshoptimizer)
