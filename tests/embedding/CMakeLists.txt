file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(embedding_tests ${sources})
clrt_target_defaults(embedding_tests)
target_link_libraries(embedding_tests PRIVATE clrt_test_support)
add_test(NAME embedding COMMAND embedding_tests)

add_executable(clrt-soak soak.cpp)
clrt_target_defaults(clrt-soak)
target_include_directories(clrt-soak PRIVATE ..)
target_link_libraries(clrt-soak PRIVATE clrt::clrt)
add_test(NAME soak COMMAND clrt-soak 3)
set_tests_properties(embedding soak PROPERTIES TIMEOUT 600)

add_library(exit_plugin MODULE exit_plugin.cpp)
clrt_target_defaults(exit_plugin)
target_link_libraries(exit_plugin PRIVATE clrt::clrt)
add_executable(exit_host exit_host.c)
clrt_target_defaults(exit_host)
set_target_properties(exit_host PROPERTIES LINKER_LANGUAGE CXX)  # for the sanitizers' runtime
target_link_libraries(exit_host PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(exit_host exit_plugin)
foreach(static IN ITEMS older younger unloaded)
  add_test(NAME exit_${static} COMMAND exit_host $<TARGET_FILE:exit_plugin> ${static})
  # LLVM replaces the signal stack of the thread that starts PoCL, and ASan would unmap that one.
  set_tests_properties(exit_${static} PROPERTIES
    TIMEOUT 120 ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0)
endforeach()
