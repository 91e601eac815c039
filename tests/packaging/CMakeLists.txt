foreach(way installed git)
  add_test(NAME "packaging: a game builds and draws with galley: ${way}"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer_test ${way} ${PROJECT_BINARY_DIR})
endforeach()
add_test(NAME "packaging: the help's examples work, and the man page and completion agree with it"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/help_test $<TARGET_FILE:galley>)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS packaging)

# It is built here too, where the warnings and the linter reach it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_subdirectory(../consumer consumer)
