# carom_embed(target name FILE...) compiles text files into a target. It writes NAME.inc, a list of
# {file name, contents} pairs of string views, for the target to include between an array's braces.

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    string(LENGTH "${text}" size)
    string(APPEND entries "{\"${name}\", {R\"carom_embed(${text})carom_embed\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${entries}")
  return()
endif()

function(carom_embed target name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
