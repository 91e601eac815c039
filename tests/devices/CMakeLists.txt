add_library(galley_test_gpu STATIC test_gpu.cpp)
target_link_libraries(galley_test_gpu PUBLIC galley_test_support galley_renderers Catch2::Catch2)

galley_add_test(devices SOURCES back_end_tests.cpp LIBRARIES galley_test_gpu)
