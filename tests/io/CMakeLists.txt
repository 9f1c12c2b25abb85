add_executable(clrt_io_tests
  csv_table_test.cpp
  csv_writer_test.cpp
  matrix_market_test.cpp
  number_test.cpp
  output_file_test.cpp
  progress_test.cpp
  text_file_test.cpp
  text_test.cpp)
clrt_target_defaults(clrt_io_tests)
target_link_libraries(clrt_io_tests PRIVATE clrt_io GTest::gtest_main)
add_test(NAME io COMMAND clrt_io_tests)
