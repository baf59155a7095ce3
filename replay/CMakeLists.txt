find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

carom_add_library(replay
  src/files.cpp
  src/json.cpp
  src/text.cpp

  src/game/game.cpp
  src/game/packing.cpp

  src/scene/document.cpp
  src/scene/read.cpp
  src/scene/scene.cpp
  src/scene/scene_run.cpp
  src/scene/write.cpp

  src/format/chunk.cpp
  src/format/flight_recorder.cpp
  src/format/frame.cpp
  src/format/messages.cpp
  src/format/reader.cpp
  src/format/words.cpp
  src/format/writer.cpp

  src/tools/diff.cpp
  src/tools/inspect.cpp
  src/tools/player.cpp
  src/tools/recover.cpp
  src/tools/rewrite.cpp
  src/tools/script.cpp
  src/tools/verify.cpp

  src/check/judge.cpp
  src/check/monitor.cpp
  src/check/no_escape.cpp
  src/check/properties.cpp
  src/check/reports.cpp
  src/check/search.cpp
  src/check/shrink.cpp
)
target_include_directories(carom_replay PRIVATE src)
carom_add_schema(carom_replay replay)
target_link_libraries(carom_replay
  PUBLIC carom::kernel
  PRIVATE Boost::json fmt::fmt PkgConfig::xxhash PkgConfig::zstd Threads::Threads
)
