find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

carom_add_test(replay_test
  SOURCES check_test.cpp docs_test.cpp fixtures.cpp format_test.cpp scene_test.cpp tools_test.cpp
  LIBRARIES carom::replay carom_bench_scenes PkgConfig::xxhash
)
target_include_directories(replay_test PRIVATE ${PROJECT_SOURCE_DIR}/replay/src)

# Debian's modules, jsonschema among them, belong to the system's interpreter.
find_program(CAROM_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME replay_program_test
         COMMAND ${CAROM_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py $<TARGET_FILE:carom>)
set_tests_properties(replay_program_test PROPERTIES TIMEOUT 600)

carom_add_fuzzer(scene_fuzzer SOURCES scene_fuzzer.cpp LIBRARIES carom_replay SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/scenes)
carom_add_fuzzer(replay_fuzzer SOURCES replay_fuzzer.cpp LIBRARIES carom_replay SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/samples)
if(TARGET replay_fuzzer)
  target_include_directories(replay_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/replay/src)
endif()
