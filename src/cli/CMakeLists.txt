find_package(CLI11 2.1 CONFIG REQUIRED)

add_executable(clrt_tool
  arguments.cpp
  device_join.cpp
  devices_command.cpp
  join_command.cpp
  join_keys.cpp
  join_stats.cpp
  join_writer.cpp
  key_dictionary.cpp
  key_reader.cpp
  key_warnings.cpp
  main.cpp
  solve_command.cpp
  solve_report.cpp)
clrt_target_defaults(clrt_tool)
set_target_properties(clrt_tool PROPERTIES OUTPUT_NAME clrt)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS CLRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(clrt_tool PRIVATE clrt::clrt clrt_io CLI11::CLI11)
