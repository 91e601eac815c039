add_library(galley_test_gpu STATIC test_content.cpp test_gpu.cpp)
target_link_libraries(galley_test_gpu
  PUBLIC galley_test_support galley_scene galley_texture_export fmt::fmt Catch2::Catch2)

add_executable(sample_game sample_game.cpp)
set_target_properties(sample_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(sample_game PRIVATE galley_renderers)

galley_add_test(devices
  SOURCES back_end_tests.cpp drawing_tests.cpp texture_format_tests.cpp vulkan_tests.cpp
  LIBRARIES galley_test_gpu)
add_dependencies(devices_tests galley galley-view sample_game)
add_test(NAME "devices: with SwiftShader" CONFIGURATIONS all COMMAND devices_tests "[heavy]")

galley_add_test(device_loss SOURCES device_loss_tests.cpp LIBRARIES galley_test_gpu)
add_dependencies(device_loss_tests galley)
