find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT TARGET GTest::gmock OR NOT TARGET rapidcheck)
  message(STATUS "Leaving out carom::testing, which needs GoogleMock and RapidCheck")
  return()
endif()

carom_add_library(testing
  src/generators.cpp
  src/matchers.cpp
  src/printers.cpp
  src/random_scene.cpp
  src/replays.cpp
)
target_link_libraries(carom_testing PUBLIC carom::replay GTest::gmock rapidcheck)
