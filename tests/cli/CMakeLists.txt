file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cli_tests ${sources})
clrt_target_defaults(cli_tests)
add_dependencies(cli_tests clrt_tool)
target_compile_definitions(cli_tests PRIVATE
  CLRT_SAMPLE_DIR="${PROJECT_SOURCE_DIR}/examples/data"
  CLRT_TOOL_DIR="$<TARGET_FILE_DIR:clrt_tool>"
  CLRT_VERSION="${PROJECT_VERSION}")
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cli_tests PRIVATE GTest::gtest_main)
add_test(NAME cli COMMAND cli_tests)
