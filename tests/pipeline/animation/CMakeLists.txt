# Shared with the benchmark, which needs it optimised.
add_library(galley_animation_test_support STATIC cooked_model.cpp reference_pose.cpp)
target_compile_options(galley_animation_test_support PRIVATE -O2)
target_include_directories(galley_animation_test_support PUBLIC ${PROJECT_SOURCE_DIR}/pipeline)
target_link_libraries(galley_animation_test_support PUBLIC galley_test_context galley::pipeline galley::runtime)

galley_add_test(animation
  SOURCES clip_test.cpp deformation_test.cpp playback_test.cpp scenes.cpp
  LIBRARIES galley_animation_test_support)
