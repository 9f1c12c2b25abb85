# One libFuzzer program for each parser. scripts/fuzz runs them.
target_compile_options(clrt PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(clrt_lower PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(clrt_formats PRIVATE -fsanitize=fuzzer-no-link -O1)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  clrt_target_defaults(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE clrt_internals clrt_formats)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
