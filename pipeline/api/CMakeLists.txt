target_sources(galley_dom PRIVATE array.cpp parallel.cpp setting_value.cpp settings.cpp system.cpp text.cpp)
target_link_libraries(galley_dom PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
