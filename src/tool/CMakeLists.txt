find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(ICU 60 REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)

# Reading and writing the tool's files. It needs no OpenCL, and is no part of libclrt.
file(GLOB sources CONFIGURE_DEPENDS text/*.cpp files/*.cpp csv/*.cpp matrix_market/*.cpp)
add_library(clrt_formats STATIC ${sources})
clrt_target_defaults(clrt_formats)
target_include_directories(clrt_formats PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clrt_formats PRIVATE ICU::uc ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS *.cpp devices/*.cpp join/*.cpp join/keys/*.cpp solve/*.cpp)
add_executable(clrt_tool ${sources})
clrt_target_defaults(clrt_tool)
set_target_properties(clrt_tool PROPERTIES OUTPUT_NAME clrt)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS CLRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(clrt_tool PRIVATE clrt_formats CLI11::CLI11)
if(BUILD_SHARED_LIBS)
  target_link_libraries(clrt_tool PRIVATE clrt)
else()
  target_link_libraries(clrt_tool PRIVATE clrt_lower)
endif()
