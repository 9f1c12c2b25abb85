# Reading and writing the tool's files. It needs no OpenCL, and is no part of libclrt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clrt_io STATIC ${sources})
clrt_target_defaults(clrt_io)
target_include_directories(clrt_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
