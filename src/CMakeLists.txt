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

function(clrt_add_layers target)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  clrt_target_defaults(${target})
  target_compile_options(${target} PRIVATE -Werror=switch)  # a switch that forgets a type
  # The static and the shared library are made of the same objects.
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON DEFINE_SYMBOL "")
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE ${CLRT_CLHPP_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

# A static tool needs only the lower layers, so it does not wait for the others to compile.
add_library(clrt_lower OBJECT embedded_kernels.cpp)
clrt_add_layers(clrt_lower runtime columns codegen primitives flow join aggregate linalg)
add_library(clrt $<TARGET_OBJECTS:clrt_lower>)
clrt_add_layers(clrt query arrow c_api)
add_library(clrt::clrt ALIAS clrt)
set_target_properties(clrt PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(BUILD_SHARED_LIBS)
  include(${PROJECT_SOURCE_DIR}/cmake/exports.cmake)
endif()

# Tests and benchmarks reach the library's internals, which a shared build hides.
if(BUILD_SHARED_LIBS)
  add_library(clrt_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clrt>
    $<TARGET_OBJECTS:clrt_lower>)
  target_include_directories(clrt_internals INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(clrt_internals PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
else()
  add_library(clrt_internals ALIAS clrt)
endif()

if(CLRT_BUILD_TOOL)
  add_subdirectory(tool)
endif()
