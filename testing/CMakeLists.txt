find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

carom_add_library(testing
  src/generators.cpp
  src/matchers.cpp
  src/printers.cpp
  src/random_scene.cpp
  src/replays.cpp
)
target_link_libraries(carom_testing PUBLIC carom::replay GTest::gmock rapidcheck)
