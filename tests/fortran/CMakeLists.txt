file(GLOB sources CONFIGURE_DEPENDS *.f90)
add_executable(fortran_tests ${sources})
clrt_fortran_defaults(fortran_tests)
target_compile_options(fortran_tests PRIVATE -O0)
target_link_libraries(fortran_tests PRIVATE clrt::fortran)
add_test(NAME fortran COMMAND fortran_tests)

add_test(NAME fortran_without_stat COMMAND fortran_tests abacus)
set_tests_properties(fortran_without_stat PROPERTIES
  PASS_REGULAR_EXPRESSION "clrt: [^\n]*abacus" FAIL_REGULAR_EXPRESSION "went on")
