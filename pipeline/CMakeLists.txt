find_package(cereal CONFIG REQUIRED GLOBAL)
find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(glm CONFIG REQUIRED GLOBAL)
find_package(simdjson CONFIG REQUIRED GLOBAL)
find_package(TBB CONFIG REQUIRED COMPONENTS tbb GLOBAL)

# The DOM and the extension API: all that an importer needs, in this process or in a worker.
add_library(galley_dom STATIC)
target_include_directories(galley_dom
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(galley_dom
  PUBLIC galley::format glm::glm cereal::cereal
  PRIVATE fmt::fmt simdjson::simdjson TBB::tbb meshoptimizer::meshoptimizer)

add_library(galley_pipeline STATIC stock_registry.cpp)
add_library(galley::pipeline ALIAS galley_pipeline)
target_include_directories(galley_pipeline PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(galley_pipeline
  PUBLIC galley_dom
  PRIVATE fmt::fmt meshoptimizer::meshoptimizer galley::xxhash galley::zstd)

add_subdirectory(api)
add_subdirectory(dom)
add_subdirectory(importers/assimp)
add_subdirectory(importers/common)
add_subdirectory(importers/fbx)
add_subdirectory(importers/gltf)
add_subdirectory(importers/image)
add_subdirectory(importers/obj)
add_subdirectory(importers/effect)
add_subdirectory(processors/animation)
add_subdirectory(processors/effect)
add_subdirectory(processors/material)
add_subdirectory(processors/model)
add_subdirectory(processors/texture)
add_subdirectory(writer)
add_subdirectory(builder)
