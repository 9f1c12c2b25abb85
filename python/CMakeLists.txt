find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(
  COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(clrt_python NB_SUPPRESS_WARNINGS native.cpp query.cpp take.cpp)
set_source_files_properties(take.cpp PROPERTIES COMPILE_OPTIONS -O3)  # nanobind asks for -Os
clrt_target_defaults(clrt_python)
set_target_properties(clrt_python PROPERTIES OUTPUT_NAME _native)
target_compile_definitions(clrt_python PRIVATE CLRT_PYTHON_VERSION="${PROJECT_VERSION}")
target_link_libraries(clrt_python PRIVATE clrt::clrt)
# The process may hold another copy of libclrt.
target_link_options(clrt_python PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS clrt_python LIBRARY DESTINATION clrt COMPONENT python EXCLUDE_FROM_ALL)
