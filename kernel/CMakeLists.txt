carom_add_library(kernel
  src/numbers/fixed.cpp
  src/numbers/trig.cpp
  src/numbers/total.cpp
  src/collide.cpp
  src/names.cpp
  src/validate.cpp

  src/world.cpp
)
target_include_directories(carom_kernel PRIVATE src)
# A game's debug build still has to hold its tick rate.
target_compile_options(carom_kernel PRIVATE $<$<AND:$<CONFIG:Debug>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)

find_package(Boost 1.74 CONFIG REQUIRED)
target_link_libraries(carom_kernel PRIVATE $<BUILD_INTERFACE:Boost::headers>)
