# A shared libclrt exports what the public headers declare, and nothing else. Every source file sees
# those declarations first, marked as visible, so the headers need no export macro.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(CONCAT includes ${headers})
file(CONFIGURE OUTPUT public_api.h
  CONTENT "#pragma GCC visibility push(default)\n${includes}#pragma GCC visibility pop\n")

set(version_script ${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(clrt PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINK_DEPENDS ${version_script})
target_compile_options(clrt PRIVATE "SHELL:-include \"${CMAKE_CURRENT_BINARY_DIR}/public_api.h\"")
target_link_options(clrt PRIVATE LINKER:--version-script=${version_script})
