# The settings that every target of the project shares.

function(carom_set_warnings target)
  if(NOT MSVC)
    # Definition structs are meant to be filled in part, with designated initialisers.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                             -Wno-missing-field-initializers)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CAROM_WARNINGS_AS_ERRORS})
endfunction()

# carom_add_library(kernel a.cpp ...) makes carom::kernel, whose public headers are in ./include.
function(carom_add_library name)
  add_library(carom_${name} STATIC ${ARGN})
  add_library(carom::${name} ALIAS carom_${name})
  set_target_properties(carom_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(carom_${name} PUBLIC cxx_std_20)
  target_include_directories(carom_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  carom_set_warnings(carom_${name})
endfunction()
