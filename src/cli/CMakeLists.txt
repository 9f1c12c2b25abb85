find_package(CLI11 2.1 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clrt_tool ${sources})
clrt_target_defaults(clrt_tool)
set_target_properties(clrt_tool PROPERTIES OUTPUT_NAME clrt)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS CLRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(clrt_tool PRIVATE clrt::clrt clrt_io CLI11::CLI11)
