find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)

add_library(carom_viewer STATIC
  frame.cpp
  page_server.cpp
  render.cpp
  request.cpp
  view.cpp

  drawing/paths.cpp
  drawing/picture.cpp
  drawing/svg.cpp

  sessions/match_seat.cpp
  sessions/playground.cpp
  sessions/playhead.cpp
  sessions/prediction.cpp
  sessions/scouts.cpp
  sessions/session.cpp
  sessions/timeline.cpp
)
target_include_directories(carom_viewer PRIVATE .)
target_link_libraries(carom_viewer PUBLIC carom::cli PRIVATE carom::games carom::match_cli Boost::json fmt::fmt)
set_target_properties(carom_viewer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
carom_set_warnings(carom_viewer)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
file(GLOB scene_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json)
carom_embed(carom_viewer page ${page_files})
carom_embed(carom_viewer scenes ${scene_files})
