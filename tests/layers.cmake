# cmake -P layers.cmake
# Fails if a header, a source or a kernel includes a file of a layer above its own, or if a front end
# reaches past the public headers.
cmake_minimum_required(VERSION 3.21)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(layers runtime columns codegen primitives flow join aggregate linalg query arrow c_api tool)
# These only forward to the places where their headers are now.
set(old_paths include/clrt/primitives/column.hpp include/clrt/join/group_by.hpp)

set(faults "")
foreach(layer IN LISTS layers)
  list(FIND layers ${layer} height)
  file(GLOB_RECURSE paths RELATIVE ${root}
    ${root}/include/clrt/${layer}/* ${root}/src/${layer}/* ${root}/kernels_cl/${layer}/*)
  list(REMOVE_ITEM paths ${old_paths})
  foreach(path IN LISTS paths)
    file(STRINGS ${root}/${path} includes REGEX "^#include \"(clrt/)?[a-z_]+/")
    foreach(include IN LISTS includes)
      string(REGEX MATCH "\"(clrt/)?([a-z_]+)/" ignored "${include}")
      list(FIND layers ${CMAKE_MATCH_2} included)
      if(included GREATER height OR
         (layer STREQUAL tool AND NOT include MATCHES "\"(clrt|tool)/"))
        string(APPEND faults "\n${path}: ${include}")
      endif()
    endforeach()
  endforeach()
endforeach()
if(faults)
  message(FATAL_ERROR "These includes go against the layers:${faults}")
endif()
