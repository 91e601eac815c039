target_sources(galley_pipeline PRIVATE
  ../base64.cpp
  accumulated_scales.cpp animated_vector.cpp attachments.cpp binary_records.cpp blend_shapes.cpp clips.cpp
  coordinate_system.cpp curve.cpp curve_reader.cpp document.cpp euler.cpp fbx_importer.cpp
  hierarchy.cpp material_library.cpp mesh_conversion.cpp mesh_source.cpp meshes.cpp
  morph_channels.cpp object_graph.cpp polygons.cpp properties.cpp record.cpp record_arrays.cpp
  shading.cpp skin.cpp takes.cpp text_records.cpp textures.cpp transform_channels.cpp)
target_link_libraries(galley_pipeline PRIVATE galley::deflate $<BUILD_INTERFACE:FastFloat::fast_float>)
