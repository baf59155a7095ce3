carom_add_library(kernel
  src/collide.cpp
  src/contacts/cluster.cpp
  src/contacts/contact.cpp
  src/contacts/joint_impact.cpp
  src/motion/flight.cpp
  src/motion/forecast.cpp
  src/motion/gap.cpp
  src/names.cpp
  src/numbers/fixed.cpp
  src/numbers/total.cpp
  src/numbers/trig.cpp
  src/resting/island_impulses.cpp
  src/resting/island_solver.cpp
  src/resting/lane_solver.cpp
  src/resting/link_steadying.cpp
  src/resting/load_memory.cpp
  src/resting/push_out.cpp
  src/resting/resting_phase.cpp
  src/resting/row_finder.cpp
  src/search/box_tree.cpp
  src/search/kept_pairs.cpp
  src/search/neighbours.cpp
  src/search/sieve.cpp
  src/search/trace_grid.cpp
  src/state/scenery.cpp
  src/state/state.cpp
  src/storage/difference.cpp
  src/storage/hash.cpp
  src/storage/snapshot.cpp
  src/storage/soundness.cpp
  src/tick/crew.cpp
  src/tick/event_log.cpp
  src/tick/forecaster.cpp
  src/tick/impact_loop.cpp
  src/tick/impact_phase.cpp
  src/tick/sensors.cpp
  src/tick/stage.cpp
  src/tick/stepper.cpp
  src/validate.cpp
  src/world/editor.cpp
  src/world/queries.cpp
  src/world/reading.cpp
  src/world/world.cpp
)
target_include_directories(carom_kernel PRIVATE src)
# Highway compiles each of these once per instruction set, by including it again.
set_source_files_properties(src/resting/lane_solver.cpp src/search/sieve.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These flatten their loops. In a unity build that would take in the whole kernel, and minutes to compile.
set_source_files_properties(src/resting/row_finder.cpp src/tick/forecaster.cpp src/tick/impact_loop.cpp
                            src/tick/stepper.cpp src/world/queries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Position-independent code would otherwise keep calls within a file from being inlined.
target_compile_options(carom_kernel PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition> $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno>)
# A game's debug build still has to hold its tick rate.
target_compile_options(carom_kernel PRIVATE $<$<AND:$<CONFIG:Debug>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)

set(CAROM_HEADERS "" CACHE PATH "For cross-compiling: a folder that holds boost/, hwy/ and xxhash.h")
if(CAROM_HEADERS)
  # Without its library Highway cannot choose at run time, so it uses what the compiler's options allow.
  target_include_directories(carom_kernel SYSTEM PRIVATE ${CAROM_HEADERS})
  target_compile_definitions(carom_kernel PRIVATE HWY_COMPILE_ONLY_STATIC)
else()
  find_package(Boost 1.74 CONFIG REQUIRED)
  find_package(hwy CONFIG REQUIRED)
  find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
  target_include_directories(carom_kernel SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_link_libraries(carom_kernel PRIVATE $<BUILD_INTERFACE:Boost::headers> hwy::hwy)
endif()
find_package(Threads REQUIRED)
target_link_libraries(carom_kernel PRIVATE Threads::Threads)
