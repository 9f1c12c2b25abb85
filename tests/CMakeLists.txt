find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)

if(CLRT_UNITY_TESTS)
  set(CMAKE_UNITY_BUILD ON)
endif()

# Optimising the tests takes three times as long as compiling them, and they mostly wait for kernels.
add_compile_options($<$<CONFIG:Release>:-O0>)

add_library(clrt_test_support STATIC support/device_test.cpp)
clrt_target_defaults(clrt_test_support)
target_compile_definitions(clrt_test_support PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clrt_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clrt_test_support
  PUBLIC clrt_internals OpenCL::OpenCL GTest::gmock GTest::gtest_main)

# A directory of tests becomes one program, unless it has a CMakeLists.txt of its own.
set(suites runtime codegen primitives flow join aggregate linalg query arrow c_api cuda faults embedding)
if(CLRT_BUILD_TOOL)
  list(APPEND suites tool)
endif()
if(TARGET clrt::fortran)
  list(APPEND suites fortran)
endif()
if(CLRT_BUILD_FUZZERS)
  list(APPEND suites fuzz)
endif()
foreach(suite IN LISTS suites)
  file(GLOB own_rules CONFIGURE_DEPENDS ${suite}/CMakeLists.txt)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp ${suite}/*.c)
  if(own_rules)
    add_subdirectory(${suite})
  elseif(sources)
    add_executable(${suite}_tests ${sources})
    clrt_target_defaults(${suite}_tests)
    target_link_libraries(${suite}_tests PRIVATE clrt_test_support)
    add_test(NAME ${suite} COMMAND ${suite}_tests)
    set_tests_properties(${suite} PROPERTIES TIMEOUT 900)
  endif()
endforeach()
add_subdirectory(query/random)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT docs_test.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=docs_test.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/docs.cmake
  DEPENDS ${pages} docs.cmake
  VERBATIM)
add_executable(docs_tests docs_test.cpp)
clrt_target_defaults(docs_tests)
target_compile_options(docs_tests PRIVATE -Wno-shadow)
target_link_libraries(docs_tests PRIVATE clrt_test_support)
add_test(NAME docs COMMAND docs_tests)
add_test(NAME reference COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/reference.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

# clrt_doc_programs(<page> <language> <extension> <targets>)
# Each block of C or of Fortran in the manual is a whole program, and a test.
function(clrt_doc_programs page language extension targets)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/${page})
  file(READ ${PROJECT_SOURCE_DIR}/docs/${page} text)
  set(names "")
  while(text MATCHES "```${language}\n([^`]*)```(.*)")
    set(text "${CMAKE_MATCH_2}")
    list(LENGTH names index)
    set(name docs_${language}_${index})
    file(CONFIGURE OUTPUT ${name}.${extension} CONTENT "@CMAKE_MATCH_1@" @ONLY)
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${extension})
    add_test(NAME ${name} COMMAND ${name})
    list(APPEND names ${name})
  endwhile()
  set(${targets} ${names} PARENT_SCOPE)
endfunction()

clrt_doc_programs(c.md c c programs)
foreach(program IN LISTS programs)
  clrt_target_defaults(${program})
  target_link_libraries(${program} PRIVATE clrt::clrt)
endforeach()

if(TARGET clrt::fortran)
  clrt_doc_programs(fortran.md fortran f90 programs)
  foreach(program IN LISTS programs)
    clrt_fortran_defaults(${program})
    target_link_libraries(${program} PRIVATE clrt::fortran)
  endforeach()
endif()

# Programs written against a release must still build and pass.
foreach(source 0_1.c 0_1.cpp 0_2.c 0_2.cpp 0_2.f90)
  string(REPLACE . _ name release_${source})
  if(source MATCHES "f90" AND NOT TARGET clrt::fortran)
    continue()
  endif()
  add_executable(${name} package/release_${source})
  if(source MATCHES "f90")
    clrt_fortran_defaults(${name})
    target_link_libraries(${name} PRIVATE clrt::fortran)
  else()
    clrt_target_defaults(${name} STANDARD 17)
    target_link_libraries(${name} PRIVATE clrt::clrt)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endforeach()
target_sources(release_0_1_cpp PRIVATE package/release_0_1_headers.cpp)

# Each benchmark verifies its output, so at a small size the benchmarks are a test too.
# Of a series of sizes, or of queries that each compile, a few will do.
if(CLRT_BUILD_BENCH)
  set(sizes "sweep/../([1235]0{4,6}|(12|200|500)0{6})/|kind/.*half|join_columns/(dense|star|selective|zipf)|batch/.*/1048576")
  set(queries "ssb/q(1.[23]|2.[23]|3.[134]|4.[12])|ssb_(sparse|skewed)/q(1|2|3|4.[23])|first_query/ssb")
  add_test(NAME benchmarks COMMAND clrt-bench --shrink 2048
    "--benchmark_filter=-^(${sizes}|${queries})")
  set_tests_properties(benchmarks PROPERTIES TIMEOUT 900)
endif()
