# How galley's own targets are compiled, and the libraries that several of them share.

# A cross build makes only the runtime, with the compiler that its platform has.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "galley needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
endif()

# Fused multiply-add rounds differently, and cooked bytes must be the same on every CPU.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GALLEY_WARNINGS_AS_ERRORS})

# Makes the imported target `galley::<name>` for a C library. Every shared library adds to the
# start-up of every build, so the archive is taken where the system has one.
function(galley_find_c_library name header)
  find_path(GALLEY_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(GALLEY_${name}_LIBRARY NAMES lib${name}.a ${name} NAMES_PER_DIR REQUIRED)
  add_library(galley::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(galley::${name} PROPERTIES
    IMPORTED_LOCATION ${GALLEY_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${GALLEY_${name}_INCLUDE_DIR})
endfunction()

find_package(Threads REQUIRED)
# A game may have built its own.
if(NOT TARGET meshoptimizer::meshoptimizer)
  find_package(meshoptimizer CONFIG REQUIRED)
endif()
galley_find_c_library(zstd zstd.h)
galley_find_c_library(xxhash xxhash.h)
