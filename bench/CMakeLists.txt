add_library(carom_bench_scenes STATIC scenes/bench_scenes.cpp)
target_include_directories(carom_bench_scenes PUBLIC scenes)
target_link_libraries(carom_bench_scenes PUBLIC carom::kernel)
carom_set_warnings(carom_bench_scenes)

find_package(fmt REQUIRED)

# Each suite is a file that registers itself: see harness.hpp. Suites run in the order listed.
add_executable(carom_bench
  harness.cpp
  main.cpp
  race.cpp
  engines/carom_engine.cpp
  engines/chipmunk_engine.cpp
  physics_suite.cpp
  scaling_suite.cpp
  awkward_suite.cpp
  law_suite.cpp
  bare_relay.cpp
  server_suite.cpp
  bindings_suite.cpp
  match_suite.cpp
  replay_suite.cpp
)
target_include_directories(carom_bench PRIVATE .)
target_link_libraries(carom_bench PRIVATE
  carom_bench_scenes
  carom_test_processes
  carom::games
  carom::c
  carom::match
  carom::replay
  fmt::fmt
)
target_compile_definitions(carom_bench PRIVATE
  CAROM_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>"
  CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
)
carom_set_warnings(carom_bench)
add_dependencies(carom_bench carom)
# Reading the options is not what is measured, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
target_link_libraries(carom_bench PRIVATE ${CHIPMUNK_LIBRARY})
find_package(box2d 3.2...<3.3 QUIET)  # Its API changes with each minor version.
target_compile_definitions(carom_bench PRIVATE CAROM_HAS_BOX2D=$<IF:$<BOOL:${box2d_FOUND}>,true,false>)
if(box2d_FOUND)
  target_sources(carom_bench PRIVATE engines/box2d_engine.cpp)
  target_link_libraries(carom_bench PRIVATE box2d::box2d)
endif()

get_target_property(without_python carom_python EXCLUDE_FROM_ALL)
if(NOT without_python)
  add_dependencies(carom_bench carom_python)
  set(python ${Python_EXECUTABLE})
endif()
target_compile_definitions(carom_bench PRIVATE CAROM_PYTHON="${python}" CAROM_PYTHON_PATH="${PROJECT_BINARY_DIR}/python")

add_test(NAME bench_tiny COMMAND carom_bench --tiny)
set_tests_properties(bench_tiny PROPERTIES TIMEOUT 600)
