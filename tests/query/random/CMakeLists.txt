# python/tests/test_random_plans.py runs it.
add_executable(random_plans main.cpp plans.cpp tables.cpp terms.cpp)
clrt_target_defaults(random_plans)
target_include_directories(random_plans PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(random_plans PRIVATE clrt_internals)
