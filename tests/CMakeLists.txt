find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# carom_add_test(name SOURCES ... LIBRARIES ... [LABELS long]) makes one GoogleTest program and one CTest
# entry. Properties get a fixed seed here; run the program by hand for a fresh one. The sanitizer run
# skips the label "long".
function(carom_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code spends far longer in the optimiser than it saves when run.
  target_compile_options(${name} PRIVATE -O0)
  # Parsing GoogleTest and RapidCheck takes longer than compiling any one file.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  carom_set_warnings(${name})
  # GCC suspects every fixture that takes a temporary and returns a reference to something else.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" LABELS "${arg_LABELS}" TIMEOUT 600)
endfunction()

# carom_add_fuzzer(name SOURCES ... LIBRARIES ... [SEEDS folder...]) makes a libFuzzer program in the sanitizer
# build, and a CTest entry that runs it briefly. The libraries listed are the ones whose coverage guides it.
function(carom_add_fuzzer name)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang OR NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;SEEDS")
  add_executable(${name} ${arg_SOURCES})
  foreach(library ${arg_LIBRARIES})
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  carom_set_warnings(${name})
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz.sh $<TARGET_FILE:${name}> ${arg_SEEDS})
  set_tests_properties(${name} PROPERTIES LABELS fuzz)
endfunction()

# carom_add_manual_program(name page.md library) makes one program of a page's C++ blocks, in order.
function(carom_add_manual_program name page library)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REPLACE "```cpp\n" "*/\n" text "${text}")
  string(REPLACE "\n```\n" "\n/*\n" text "${text}")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "/* @text@ */\n" @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_options(${name} PRIVATE -O0 -w)
endfunction()

add_subdirectory(law)
add_subdirectory(golden)
add_subdirectory(kernel)
add_subdirectory(replay)
add_subdirectory(match)
add_subdirectory(service)
add_subdirectory(bindings)
