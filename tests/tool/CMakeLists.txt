file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tool_tests ${sources})
clrt_target_defaults(tool_tests)
add_dependencies(tool_tests clrt_tool)
target_compile_definitions(tool_tests PRIVATE
  CLRT_SAMPLE_DIR="${PROJECT_SOURCE_DIR}/examples/data"
  CLRT_TOOL_DIR="$<TARGET_FILE_DIR:clrt_tool>"
  CLRT_VERSION="${PROJECT_VERSION}")
target_include_directories(tool_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tool_tests PRIVATE clrt_formats GTest::gtest_main)
add_test(NAME tool COMMAND tool_tests)
