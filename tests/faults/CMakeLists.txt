add_executable(faults_tests fallback_test.cpp faults_test.cpp shim.cpp)
clrt_target_defaults(faults_tests)
target_link_libraries(faults_tests PRIVATE clrt_test_support ${CMAKE_DL_LIBS})
add_test(NAME faults COMMAND faults_tests)
set_tests_properties(faults PROPERTIES TIMEOUT 600)  # a hang is a failure

add_test(NAME faults_shim_is_complete
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:clrt>
          -DSHIM=${CMAKE_CURRENT_SOURCE_DIR}/shim.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/complete.cmake)

# The tests of ordering run again on a driver that is as late as the specification allows.
add_library(late_layer MODULE late_layer.cpp)
clrt_target_defaults(late_layer)
target_compile_definitions(late_layer PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(late_layer PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(late_layer_tests late_layer_test.cpp)
clrt_target_defaults(late_layer_tests)
target_link_libraries(late_layer_tests PRIVATE clrt_test_support)

add_test(NAME late_layer COMMAND late_layer_tests)
add_test(NAME late_runtime COMMAND runtime_tests --gtest_filter=Ordering*:Queue*:Transfer*:Buffer*)
add_test(NAME late_flow COMMAND flow_tests --gtest_filter=Stream*:StepLog*)
set_tests_properties(late_layer late_runtime late_flow PROPERTIES TIMEOUT 600
  ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:late_layer>;ASAN_OPTIONS=verify_asan_link_order=0")
