target_sources(galley_dom PRIVATE polygon_list.cpp used_indices.cpp)
