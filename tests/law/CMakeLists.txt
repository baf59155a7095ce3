find_package(Boost 1.74 CONFIG REQUIRED)

carom_add_test(law_test
  SOURCES collide_command_test.cpp collide_test.cpp grid_test.cpp theorems_test.cpp trig_test.cpp
  LIBRARIES carom::kernel Boost::headers
)
target_include_directories(law_test PRIVATE ${PROJECT_SOURCE_DIR}/kernel/src)
target_compile_definitions(law_test PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
