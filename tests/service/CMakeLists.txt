find_program(CAROM_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
find_program(CAROM_OPENSSL openssl REQUIRED)

# The benchmarks start the same processes.
add_library(carom_test_processes STATIC processes.cpp)
target_include_directories(carom_test_processes PUBLIC . ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(carom_test_processes PUBLIC carom::match_cli)
target_compile_definitions(carom_test_processes
  PUBLIC CAROM_PROGRAM="$<TARGET_FILE:carom>"
  PRIVATE CAROM_NATS_SERVER="${CAROM_NATS_SERVER}" CAROM_OPENSSL="${CAROM_OPENSSL}"
)
carom_set_warnings(carom_test_processes)

carom_add_test(service_test
  SOURCES access_test.cpp cluster_test.cpp fixtures.cpp limits_test.cpp process_test.cpp rooms_test.cpp store_test.cpp
  LIBRARIES carom_test_processes carom::games
)
target_include_directories(service_test PRIVATE ${PROJECT_SOURCE_DIR}/server/service/src)
add_dependencies(service_test carom)

# The cluster's tests spend most of their time waiting for leases and elections, so they run beside the rest.
set_tests_properties(service_test PROPERTIES ENVIRONMENT "GTEST_FILTER=-Cluster.*")
add_test(NAME cluster_test COMMAND service_test --gtest_brief=1 --gtest_filter=Cluster.*)
set_tests_properties(cluster_test PROPERTIES LABELS long TIMEOUT 600)
