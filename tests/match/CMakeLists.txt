carom_add_test(match_test
  SOURCES client_test.cpp faults_test.cpp games_test.cpp golden_test.cpp match_test.cpp storm_test.cpp wire_test.cpp
  LIBRARIES carom::games)

add_test(NAME match_storms COMMAND match_test --gtest_filter=Storms.EachEndsOnOneHash)
set_tests_properties(match_storms PROPERTIES ENVIRONMENT CAROM_STORMS=2000 LABELS long TIMEOUT 600)

carom_add_fuzzer(match_fuzzer SOURCES match_fuzzer.cpp LIBRARIES carom_match)

carom_add_manual_program(games_guide games.md carom::service)
add_test(NAME games_guide
         COMMAND sh -ec "rm -rf sumo-data; \"$0\" >sumo.out; grep winner sumo.out" $<TARGET_FILE:games_guide>)
set_tests_properties(games_guide PROPERTIES TIMEOUT 120)
