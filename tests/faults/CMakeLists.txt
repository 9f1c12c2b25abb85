add_executable(faults_tests faults_test.cpp shim.cpp)
clrt_target_defaults(faults_tests)
target_compile_options(faults_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(faults_tests PRIVATE clrt_test_support ${CMAKE_DL_LIBS})
add_test(NAME faults COMMAND faults_tests)
set_tests_properties(faults PROPERTIES TIMEOUT 600)  # a hang is a failure

add_test(NAME faults_shim_is_complete
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:clrt>
          -DSHIM=${CMAKE_CURRENT_SOURCE_DIR}/shim.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/complete.cmake)
