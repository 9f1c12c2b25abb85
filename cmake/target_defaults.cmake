include(${CMAKE_CURRENT_LIST_DIR}/unity_groups.cmake)

# clrt_target_defaults(<target> [STANDARD <number>])
# The language level and warnings of this project's own targets. Nothing here reaches a consumer.
function(clrt_target_defaults target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "STANDARD" "")
  if(NOT arg_STANDARD)
    set(arg_STANDARD 20)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD ${arg_STANDARD} CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    -Wno-sign-conversion -Wno-missing-field-initializers
    # GCC 12 reports an overlap inside std::string's own operator+.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${CLRT_WARNINGS_AS_ERRORS}>:-Werror>)
  if(CMAKE_UNITY_BUILD)
    clrt_unity_groups(${target})
  endif()
endfunction()

# The same for a target in Fortran.
function(clrt_fortran_defaults target)
  set_target_properties(${target} PROPERTIES Fortran_PREPROCESS OFF)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -std=f2008 -Wall -Wextra -Wno-compare-reals
      -Wno-unused-dummy-argument $<$<BOOL:${CLRT_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()
