find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clrt-bench ${sources})
clrt_target_defaults(clrt-bench)
target_compile_definitions(clrt-bench PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clrt-bench PRIVATE clrt::clrt benchmark::benchmark OpenCL::OpenCL)
