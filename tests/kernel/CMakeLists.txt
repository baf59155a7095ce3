find_package(hwy REQUIRED)

carom_add_test(kernel_tests
  SOURCES
    trial.cpp
    cloth_test.cpp
    commands_test.cpp
    friction_test.cpp
    impacts_test.cpp
    links_test.cpp
    numbers_test.cpp
    parts_test.cpp
    properties_test.cpp
    queries_test.cpp
    rest_test.cpp
    scenes_test.cpp
    simultaneous_test.cpp
    snapshot_test.cpp
    testing_library_test.cpp
    theorems_test.cpp
    validation_test.cpp
  LIBRARIES carom::testing carom_bench_scenes hwy::hwy rapidcheck_gtest)

carom_add_test(kernel_long_tests
  SOURCES allocation_test.cpp endurance_test.cpp
  LIBRARIES carom::testing carom_bench_scenes
  LABELS long)

carom_add_manual_program(physics_manual physics.md carom::kernel)
add_test(NAME physics_manual COMMAND physics_manual)
set_tests_properties(physics_manual PROPERTIES PASS_REGULAR_EXPRESSION "^180 480\n$")
