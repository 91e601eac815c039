# galley_add_content(<target> SOURCE <dir> [OUTPUT <dir>] [PACK <file>] [PLATFORM desktop|mobile]
#                    [SET <key=value>...] [CACHE <dir|url>] [STRICT] [TOOL <target|path>])
#
# Runs `galley build` as part of every build, before <target>. If there is no such target, makes one
# that is built by default. The target's property GALLEY_CONTENT_DIRS lists its output folders.
# See docs/build-systems.md.
function(galley_add_content target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "SOURCE;OUTPUT;PACK;PLATFORM;CACHE;TOOL" "SET")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "galley_add_content: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_SOURCE)
    message(FATAL_ERROR "galley_add_content: SOURCE <dir> is required")
  endif()

  get_filename_component(source "${arg_SOURCE}" ABSOLUTE)
  if(NOT DEFINED arg_OUTPUT)
    cmake_path(GET source FILENAME leaf)
    set(arg_OUTPUT "cooked/${leaf}")
  endif()
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  # A build removes the outputs of sources that it does not find.
  get_property(taken GLOBAL PROPERTY GALLEY_CONTENT_DIRS)
  if(output IN_LIST taken)
    message(FATAL_ERROR "galley_add_content: another call cooks into ${output}; give each its own "
                        "OUTPUT, or share one target through add_dependencies")
  endif()
  set_property(GLOBAL APPEND PROPERTY GALLEY_CONTENT_DIRS "${output}")

  if(NOT DEFINED arg_TOOL AND TARGET galley::galley)
    set(arg_TOOL galley::galley)
  elseif(NOT DEFINED arg_TOOL)
    find_program(GALLEY_PROGRAM galley NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    set(arg_TOOL "${GALLEY_PROGRAM}")
  endif()
  set(options)
  foreach(setting IN LISTS arg_SET)
    list(APPEND options --set "${setting}")
  endforeach()
  if(DEFINED arg_PLATFORM)
    list(APPEND options --target "${arg_PLATFORM}")
  endif()
  if(DEFINED arg_CACHE)
    list(APPEND options --cache "${arg_CACHE}")
  endif()
  if(arg_STRICT)
    list(APPEND options --strict)
  endif()

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY GALLEY_CONTENT_DIRS "${output}")
  get_property(earlier TARGET ${target} PROPERTY GALLEY_CONTENT_DIRS)
  list(LENGTH earlier number)
  set(cook ${target}_cook${number})

  # galley knows what is out of date, and finds that out faster than a generator could.
  set(records "${output}/.galley/records")
  add_custom_target(${cook}
    COMMAND "${arg_TOOL}" build "${source}" -o "${output}" ${options}
    BYPRODUCTS "${records}"
    COMMENT "Cooking ${arg_SOURCE}"
    VERBATIM)
  add_dependencies(${target} ${cook})

  if(DEFINED arg_PACK)
    get_filename_component(pack "${arg_PACK}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    add_custom_command(OUTPUT "${pack}"
      COMMAND "${arg_TOOL}" pack "${output}" -o "${pack}"
      DEPENDS "${records}"
      COMMENT "Packing ${arg_PACK}"
      VERBATIM)
    add_custom_target(${target}_pack${number} DEPENDS "${pack}")
    add_dependencies(${target}_pack${number} ${cook})
    add_dependencies(${target} ${target}_pack${number})
  endif()
endfunction()
