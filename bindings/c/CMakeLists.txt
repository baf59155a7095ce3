add_library(carom_c SHARED
  src/basics.cpp
  src/clients.cpp
  src/games.cpp
  src/replays.cpp
  src/worlds.cpp
)
add_library(carom::c ALIAS carom_c)
target_include_directories(carom_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(carom_c PRIVATE carom::games carom::service)
# The C++ inside stays hidden, so that it cannot clash with an engine's own Boost or Carom.
target_link_options(carom_c PRIVATE
  $<IF:$<PLATFORM_ID:Darwin>,LINKER:-exported_symbol$<COMMA>_carom_*,LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
set_target_properties(carom_c PROPERTIES
  OUTPUT_NAME carom
  EXPORT_NAME c
  SOVERSION 1  # CAROM_API_VERSION.
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  UNITY_BUILD ON
)
carom_set_warnings(carom_c)
set_property(GLOBAL APPEND PROPERTY CAROM_COMPONENTS c)
