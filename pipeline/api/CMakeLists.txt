target_sources(galley_dom PRIVATE array.cpp parallel.cpp setting_value.cpp settings.cpp text.cpp)
