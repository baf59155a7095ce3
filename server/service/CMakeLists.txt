find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(jwt REQUIRED IMPORTED_TARGET libjwt)
pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

carom_add_library(service
  src/digest.cpp
  src/rooms.cpp
  src/token.cpp

  src/net/channel.cpp
  src/net/datagrams.cpp
  src/net/http.cpp
  src/net/loop.cpp
  src/net/url.cpp
  src/net/websocket.cpp

  src/store/catalog.cpp
  src/store/disk_log.cpp
  src/store/disk_store.cpp
  src/store/frames.cpp
  src/store/jetstream.cpp
  src/store/nats_store.cpp

  src/node/api.cpp
  src/node/download.cpp
  src/node/driver.cpp
  src/node/host.cpp
  src/node/keeper.cpp
  src/node/lease.cpp
  src/node/results.cpp
  src/node/room.cpp
  src/node/server.cpp
  src/node/shard.cpp
  src/node/telemetry.cpp
  src/node/threads.cpp

  src/client/bot.cpp
  src/client/dialer.cpp
  src/client/load.cpp
  src/client/network_client.cpp
  src/client/remote.cpp
)
target_include_directories(carom_service PRIVATE src)
target_link_libraries(carom_service
  PUBLIC carom::match
  PRIVATE Boost::json Boost::url OpenSSL::SSL Threads::Threads spdlog::spdlog PkgConfig::jwt PkgConfig::nats
          PkgConfig::prometheus PkgConfig::sodium PkgConfig::xxhash
)
