find_program(CAROM_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
find_program(CAROM_OPENSSL openssl REQUIRED)

carom_add_test(service_test
  SOURCES access_test.cpp cluster_test.cpp fixtures.cpp limits_test.cpp process_test.cpp rooms_test.cpp store_test.cpp
  LIBRARIES carom::match_cli carom::games
)
target_include_directories(service_test PRIVATE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/server/service/src)
target_compile_definitions(service_test PRIVATE
  CAROM_PROGRAM="$<TARGET_FILE:carom>"
  CAROM_NATS_SERVER="${CAROM_NATS_SERVER}"
  CAROM_OPENSSL="${CAROM_OPENSSL}"
)
add_dependencies(service_test carom)

# The cluster's tests spend most of their time waiting for leases and elections, so they run beside the rest.
set_tests_properties(service_test PROPERTIES ENVIRONMENT "GTEST_FILTER=-Cluster.*")
add_test(NAME cluster_test COMMAND service_test --gtest_brief=1 --gtest_filter=Cluster.*)
set_tests_properties(cluster_test PROPERTIES LABELS long TIMEOUT 600)
