# The target clrt::fortran. A module file suits only the compiler that wrote it, so this folder is
# installed as it is, and find_package(clrt) adds it to the project that uses it.
add_library(clrt_fortran STATIC EXCLUDE_FROM_ALL clrt.f90)
file(GLOB clrt_included clrt/*.f90)  # Ninja finds these only in a source that is preprocessed
set_source_files_properties(clrt.f90 PROPERTIES OBJECT_DEPENDS "${clrt_included}")
add_library(clrt::fortran ALIAS clrt_fortran)
set_target_properties(clrt_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  Fortran_PREPROCESS OFF
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(clrt_fortran INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clrt_fortran PUBLIC clrt::clrt)
