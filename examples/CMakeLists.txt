find_package(OpenCL REQUIRED)

# The examples are C++17 and C99, which proves that the public headers are. Each is also a test,
# and fails unless its result is right.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  clrt_target_defaults(${name} STANDARD 17)
  target_link_libraries(${name} PRIVATE clrt::clrt OpenCL::OpenCL)
  if(CLRT_BUILD_TESTS)
    add_test(NAME example_${name} COMMAND ${name} 200)  # rounds, where it takes them
  endif()
endforeach()

if(TARGET clrt::fortran)
  file(GLOB sources CONFIGURE_DEPENDS *.f90)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name}_fortran ${source})
    clrt_fortran_defaults(${name}_fortran)
    target_link_libraries(${name}_fortran PRIVATE clrt::fortran)
    if(CLRT_BUILD_TESTS)
      add_test(NAME example_${name}_fortran COMMAND ${name}_fortran 200)
    endif()
  endforeach()
endif()

# This one needs NVIDIA's driver to run, so it is no test.
if(TARGET CUDA::cudart)
  add_executable(cuda_join cuda_join.cu)
  set_target_properties(cuda_join PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(cuda_join PRIVATE clrt::clrt)
endif()

if(CLRT_BUILD_TESTS)
  set_tests_properties(example_key_counts PROPERTIES
    PASS_REGULAR_EXPRESSION "-1 +2\n +7 +3\n +42 +1\n")
  set_tests_properties(example_best_sellers PROPERTIES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PASS_REGULAR_EXPRESSION "27. +1 +219.00\n *Desk lamp +2 +98.00\n *Notebook, dotted +2 +41.40\n")
endif()
