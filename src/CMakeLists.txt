find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_path(CLRT_CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels_cl/*.cl)
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels_cl -DOUTPUT=embedded_kernels.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${kernels} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  VERBATIM)

set(layers runtime columns codegen primitives flow join aggregate linalg query arrow c_api)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layers})
add_library(clrt ${sources} embedded_kernels.cpp)
add_library(clrt::clrt ALIAS clrt)
clrt_target_defaults(clrt)
target_compile_options(clrt PRIVATE -Werror=switch)  # a switch that forgets a type
# The static and the shared library are made of the same objects.
set_target_properties(clrt PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VISIBILITY_INLINES_HIDDEN ON
  DEFINE_SYMBOL ""
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(clrt PUBLIC cxx_std_17)
target_include_directories(clrt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_include_directories(clrt SYSTEM PRIVATE ${CLRT_CLHPP_INCLUDE_DIR})
target_link_libraries(clrt PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
if(BUILD_SHARED_LIBS)
  include(${PROJECT_SOURCE_DIR}/cmake/exports.cmake)
endif()

# Tests and benchmarks reach the library's internals, which a shared build hides.
if(BUILD_SHARED_LIBS)
  add_library(clrt_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clrt>)
  target_include_directories(clrt_internals INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(clrt_internals PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
else()
  add_library(clrt_internals ALIAS clrt)
endif()

if(CLRT_BUILD_TOOL)
  add_subdirectory(tool)
endif()
