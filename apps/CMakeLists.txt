find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt REQUIRED)

# The frame of the program and its commands on files, which a game links to get them with its own code inside.
carom_add_library(cli
  cli/options.cpp
  cli/program.cpp
  cli/values.cpp

  commands/check.cpp
  commands/diff.cpp
  commands/inspect.cpp
  commands/rewrite.cpp
  commands/run.cpp
  commands/shared.cpp
  commands/verify.cpp
)
target_link_libraries(carom_cli PUBLIC carom::replay PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt)
target_compile_definitions(carom_cli PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

# The commands on servers and matches, likewise.
carom_add_library(match_cli
  matches/bots.cpp
  matches/history.cpp
  matches/process.cpp
  matches/serve.cpp
  matches/shared.cpp
)
target_link_libraries(carom_match_cli PUBLIC carom::cli carom::service PRIVATE fmt::fmt)

add_subdirectory(viewer)

add_executable(carom
  main.cpp
  commands/collide.cpp
  commands/demo.cpp

)
target_link_libraries(carom PRIVATE
  carom::cli
  carom::games
  carom::match_cli
  carom_viewer
  Boost::headers

  fmt::fmt
)
carom_set_warnings(carom)
# So is Boost.Multiprecision, which works out one collision.
set_source_files_properties(commands/collide.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)
