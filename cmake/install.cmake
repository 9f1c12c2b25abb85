# The installed tree. Each path in it is relative to another, so the tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# clrt_path_between(<result> <from> <to>), for directories that may be relative to the prefix.
function(clrt_path_between result from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from} OUTPUT_VARIABLE path)
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# What a C or a Fortran compiler must be told to link with the static library.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_runtime)
if(NOT BUILD_SHARED_LIBS)
  foreach(library IN LISTS cxx_runtime)
    target_link_libraries(clrt INTERFACE
      $<INSTALL_INTERFACE:$<$<LINK_LANGUAGE:C,Fortran>:${library}>>)
  endforeach()
endif()

install(TARGETS clrt EXPORT clrt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/clrt TYPE INCLUDE)
set(fortran_dir ${CMAKE_INSTALL_DATADIR}/clrt/fortran)
install(DIRECTORY fortran/ DESTINATION ${fortran_dir})
install(FILES LICENSE README.md TYPE DOC)
# The manual, with the examples and the kernel headers that it links to.
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY kernels_cl/flow kernels_cl/join DESTINATION ${CMAKE_INSTALL_DOCDIR}/kernels_cl
  FILES_MATCHING REGEX "/(step|stages|lookup)\\.cl$")
if(CLRT_BUILD_TOOL)
  if(BUILD_SHARED_LIBS)
    clrt_path_between(bin_to_lib ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
    set_property(TARGET clrt_tool APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
  install(TARGETS clrt_tool)
endif()

# find_package(clrt)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clrt)
clrt_path_between(package_to_fortran ${package_dir} ${fortran_dir})
configure_file(cmake/clrt-config.cmake.in package/clrt-config.cmake @ONLY)
write_basic_package_version_file(package/clrt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clrt NAMESPACE clrt:: FILE clrt-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})

# pkg-config clrt
clrt_path_between(lib_to_include ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})
clrt_path_between(lib_to_fortran ${CMAKE_INSTALL_LIBDIR} ${fortran_dir})
set(static_needs "")
if(NOT BUILD_SHARED_LIBS)
  list(JOIN cxx_runtime " -l" static_needs)
  set(static_needs " -lOpenCL -pthread -ldl -l${static_needs}")
endif()
configure_file(cmake/clrt.pc.in clrt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clrt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The libclrt authors" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION
    "The library and its headers, and the clrt command, which joins CSV files\nand solves sparse systems.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  if(BUILD_SHARED_LIBS)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # which also has dpkg run ldconfig
  else()
    set(CPACK_DEBIAN_PACKAGE_DEPENDS ocl-icd-opencl-dev)
  endif()
  include(CPack)
endif()
