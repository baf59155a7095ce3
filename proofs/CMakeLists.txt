find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

add_executable(carom_proofs
  carry_theorems.cpp
  friction_theorems.cpp
  grid_theorems.cpp
  main.cpp
  range_theorems.cpp
  real_theorems.cpp
  root_theorems.cpp
  term.cpp
)
# The proofs need the kernel's templates, and none of its compiled code.
target_include_directories(carom_proofs PRIVATE ../kernel/include ../kernel/src)
target_link_libraries(carom_proofs PRIVATE PkgConfig::Z3)
# The time goes in the solver, so the quickest build is the best.
target_compile_options(carom_proofs PRIVATE -O0)
set_target_properties(carom_proofs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
carom_set_warnings(carom_proofs)

add_test(NAME proofs COMMAND carom_proofs --export ${CMAKE_CURRENT_BINARY_DIR}/smt)
set_tests_properties(proofs PROPERTIES LABELS "proofs;long" TIMEOUT 600)
