# A project of your own that tests its table with carom::testing. Copy this folder to start.
cmake_minimum_required(VERSION 4.4)
project(table_tests LANGUAGES C CXX)

if(NOT TARGET carom::testing)
  find_package(carom REQUIRED COMPONENTS testing)
endif()
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(table_tests table_test.cpp)
target_link_libraries(table_tests PRIVATE carom::testing GTest::gtest_main rapidcheck_gtest)
target_compile_definitions(table_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

enable_testing()
add_test(NAME table_tests COMMAND table_tests)
