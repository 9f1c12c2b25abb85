# A shared libclrt exports the functions and classes of the public headers, and hides the rest, the
# standard library's templates too. The linker gets a list of their names, so the headers need no
# export macro. A class that they name but do not define is not on it.
include(${CMAKE_CURRENT_LIST_DIR}/header_names.cmake)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(declarations "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  clrt_namespace_scope("${text}" text)
  string(APPEND declarations "${text}")
endforeach()

clrt_functions_and_types("${declarations}" names)
set(patterns "clrt_*;\n_ZN4clrt[a-z]*;\n_ZN4clrt5query[a-z]*;\n")  # the C API, and operators

foreach(name IN LISTS names)
  string(LENGTH ${name} length)
  # Plain, const and reference-qualified functions; type information and vtables.
  foreach(kind N NK N[RO] NK[RO] T[ISV]N)
    foreach(namespace 4clrt 4clrt6detail 4clrt5query)
      string(APPEND patterns "_Z${kind}${namespace}${length}${name}*;\n")
    endforeach()
  endforeach()
endforeach()
set(version_script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${version_script} CONTENT "{\nglobal:\n${patterns}local: *;\n};\n")

set_target_properties(clrt PROPERTIES LINK_DEPENDS ${version_script})
target_link_options(clrt PRIVATE LINKER:--version-script=${version_script})
