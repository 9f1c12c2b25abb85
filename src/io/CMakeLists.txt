# Reading and writing the tool's files. It needs no OpenCL, and is no part of libclrt.
add_library(clrt_io STATIC
  csv_layout.cpp
  csv_scanner.cpp
  csv_table.cpp
  csv_writer.cpp
  matrix_entries.cpp
  matrix_header.cpp
  matrix_market.cpp
  number.cpp
  output_file.cpp
  progress.cpp
  replacement.cpp
  text.cpp
  text_file.cpp
  utf8.cpp
  word_scanner.cpp)
clrt_target_defaults(clrt_io)
target_include_directories(clrt_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
