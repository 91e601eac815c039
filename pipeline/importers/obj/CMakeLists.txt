find_package(FastFloat CONFIG REQUIRED GLOBAL)

target_sources(galley_pipeline PRIVATE
  line_scanner.cpp mtl_reader.cpp obj_chunk.cpp obj_file.cpp obj_importer.cpp obj_mesh.cpp)
target_link_libraries(galley_pipeline PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)
