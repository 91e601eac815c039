galley_add_test(runtime
  SOURCES content_tests.cpp cooked_files.cpp export_tests.cpp fake_device.cpp octree_tests.cpp
          pool_tests.cpp reading_tests.cpp triangle_codec_tests.cpp
  LIBRARIES galley::runtime galley::octree galley::pipeline galley::xxhash
            galley_export galley_test_project)

if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME "runtime: the core adds under 150 KB to a game"
    COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:galley_runtime> -DLIMIT=150000
            -DLINKER=${CMAKE_LINKER} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_size.cmake)
  set_tests_properties("runtime: the core adds under 150 KB to a game" PROPERTIES LABELS runtime)
endif()
