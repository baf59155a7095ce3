find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

carom_add_library(match
  src/steering.cpp

  src/wire/codec.cpp
  src/wire/datagrams.cpp
  src/wire/outbox.cpp
  src/wire/states.cpp
  src/wire/ticks.cpp

  src/host/desyncs.cpp
  src/host/match.cpp
  src/host/messages.cpp
  src/host/peer.cpp
  src/host/records.cpp
  src/host/referee.cpp
  src/host/replays.cpp
  src/host/roster.cpp
  src/host/timeline.cpp

  src/client/checking.cpp
  src/client/client.cpp
  src/client/hearing.cpp
  src/client/own_inputs.cpp
  src/client/pacer.cpp
  src/client/predictor.cpp
  src/client/presenter.cpp
  src/client/uplink.cpp

  src/testing/self_check.cpp
  src/testing/simulated_match.cpp
  src/testing/storm.cpp
)
target_include_directories(carom_match PRIVATE src)
carom_add_schema(carom_match protocol)
target_link_libraries(carom_match PUBLIC carom::replay PRIVATE PkgConfig::sodium)
# One file compiles in a fifth of the time, and lets the small calls of a tick be inlined.
set_target_properties(carom_match PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
