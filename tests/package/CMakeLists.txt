# Someone else's project, which scripts/test-packaging copies out of the checkout. It takes libclrt
# from GIT_URL, or from SOURCE_DIR, or else as an installed package.
cmake_minimum_required(VERSION 3.21)
set(LANGUAGE CXX CACHE STRING "CXX, or C for a project that knows no C++")
project(consumer LANGUAGES ${LANGUAGE})

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clrt GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(clrt)
elseif(SOURCE_DIR)
  add_subdirectory(${SOURCE_DIR} clrt)
else()
  find_package(clrt 0.1 REQUIRED)
endif()

if(LANGUAGE STREQUAL C)
  add_executable(consumer consumer.c)
else()
  add_executable(consumer consumer.cpp)
endif()
target_link_libraries(consumer PRIVATE clrt::clrt)
