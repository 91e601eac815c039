add_test(NAME "structure: dependencies point one way" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dependencies_test)
set_tests_properties("structure: dependencies point one way" PROPERTIES LABELS structure)
