find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)

add_library(clrt_test_support STATIC support/device_test.cpp)
clrt_target_defaults(clrt_test_support)
target_compile_definitions(clrt_test_support PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clrt_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clrt_test_support PUBLIC clrt::clrt OpenCL::OpenCL GTest::gmock GTest::gtest_main)

foreach(layer runtime primitives flow join linalg)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  clrt_target_defaults(${layer}_tests)
  target_compile_options(${layer}_tests PRIVATE -O1)  # halves the time to compile them
  target_link_libraries(${layer}_tests PRIVATE clrt_test_support)
  add_test(NAME ${layer} COMMAND ${layer}_tests)
  set_tests_properties(${layer} PROPERTIES TIMEOUT 900)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT docs_test.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=docs_test.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/docs.cmake
  DEPENDS ${pages} docs.cmake
  VERBATIM)
add_executable(docs_tests docs_test.cpp)
clrt_target_defaults(docs_tests)
target_compile_options(docs_tests PRIVATE -O1 -Wno-shadow)
target_link_libraries(docs_tests PRIVATE clrt_test_support)
add_test(NAME docs COMMAND docs_tests)

if(CLRT_BUILD_EXAMPLES)
  add_test(NAME example_key_counts COMMAND key_counts)
  set_tests_properties(example_key_counts PROPERTIES
    PASS_REGULAR_EXPRESSION "key -1: 2\nkey 7: 3\nkey 42: 1")
  # These fail unless the naive way and ours agree.
  foreach(example flag_search time_steps staged_pipeline solver_loop)
    add_test(NAME example_${example} COMMAND ${example} 200)  # rounds, where it takes them
  endforeach()
endif()

# Each benchmark verifies its output, so at a small size the benchmarks are a test too.
if(CLRT_BUILD_BENCH)
  add_test(NAME benchmarks COMMAND clrt-bench --shrink 2048)
  set_tests_properties(benchmarks PROPERTIES TIMEOUT 900)
endif()

if(CLRT_BUILD_TOOL)
  add_subdirectory(io)
  add_subdirectory(cli)
endif()
