# The examples are C++17, which proves that the public headers are.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  clrt_target_defaults(${name} STANDARD 17)
  target_link_libraries(${name} PRIVATE clrt::clrt)
endforeach()
