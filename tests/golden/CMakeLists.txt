add_library(carom_golden_corpus STATIC corpus.cpp)
target_link_libraries(carom_golden_corpus PUBLIC carom::kernel)

add_executable(carom_golden main.cpp)
target_link_libraries(carom_golden PRIVATE carom_golden_corpus)
# It uses Highway and xxHash just as the kernel was set up to.
target_include_directories(carom_golden SYSTEM PRIVATE ${CAROM_HEADERS} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(carom_golden PRIVATE $<TARGET_PROPERTY:carom_kernel,COMPILE_DEFINITIONS>)
if(NOT CAROM_HEADERS)
  find_package(hwy CONFIG REQUIRED)
  target_link_libraries(carom_golden PRIVATE hwy::hwy)
endif()
add_test(NAME golden_hashes COMMAND carom_golden check ${CMAKE_CURRENT_SOURCE_DIR})
set(targets carom_golden_corpus carom_golden)

if(NOT CAROM_KERNEL_ONLY)
  add_executable(carom_golden_record record.cpp)
  target_link_libraries(carom_golden_record PRIVATE carom_golden_corpus carom::replay)
  list(APPEND targets carom_golden_record)
  # Those of every version of the rules.
  add_test(NAME golden_replays COMMAND carom verify ${CMAKE_CURRENT_SOURCE_DIR})
endif()

foreach(target IN LISTS targets)
  target_compile_options(${target} PRIVATE -O0)
  carom_set_warnings(${target})
endforeach()
