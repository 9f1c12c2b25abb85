# python/tests/test_random_plans.py runs it.
add_executable(random_plans main.cpp plans.cpp tables.cpp terms.cpp)
clrt_target_defaults(random_plans)
target_link_libraries(random_plans PRIVATE clrt::clrt)
