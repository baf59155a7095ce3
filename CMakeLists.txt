cmake_minimum_required(VERSION 4.4)
# Cap'n Proto's package configuration needs C as well.
project(carom VERSION 0.1.0 DESCRIPTION "Deterministic 2D physics for disks" LANGUAGES C CXX)

option(CAROM_KERNEL_ONLY "Build carom::kernel alone, without the other libraries' dependencies" OFF)
option(CAROM_BUILD_SERVER "Build the server's libraries, the games, the C library and the program" ON)
option(CAROM_BUILD_PYTHON "Build the Python package, as the tests also do" OFF)
option(CAROM_BUILD_TESTS "Build the tests, proofs and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_WARNINGS_AS_ERRORS "Fail the build on a warning" ${PROJECT_IS_TOP_LEVEL})

# Cross compilers trail behind, so the kernel keeps to the C++23 that those of scripts/cross.sh have.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Carom needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/embed.cmake)
include(cmake/targets.cmake)

add_subdirectory(kernel)

if(NOT CAROM_KERNEL_ONLY)
  add_subdirectory(replay)
  add_subdirectory(testing)
  if(CAROM_BUILD_SERVER)
    add_subdirectory(server)
    add_subdirectory(games)
    add_subdirectory(apps)
  endif()
  add_subdirectory(bindings)
endif()

if(CAROM_BUILD_TESTS AND CAROM_BUILD_SERVER AND NOT CAROM_KERNEL_ONLY)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(proofs)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()

# The one test that needs nothing but the kernel, and so builds for any target.
if(CAROM_BUILD_TESTS AND CAROM_KERNEL_ONLY)
  enable_testing()
  add_subdirectory(tests/golden)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
