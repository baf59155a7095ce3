# The settings that every target of the project shares.

function(carom_set_warnings target)
  if(NOT MSVC)
    # Definition structs are meant to be filled in part, with designated initialisers.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                             -Wno-missing-field-initializers)
    # In a unity build, GCC takes each source file for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    # Unlike GCC, Clang reports what RapidCheck's own templates use.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CAROM_WARNINGS_AS_ERRORS})
endfunction()

# carom_add_library(kernel a.cpp ...) makes carom::kernel, whose public headers are in ./include. It is
# installed as the component "kernel".
function(carom_add_library name)
  add_library(carom_${name} STATIC ${ARGN})
  add_library(carom::${name} ALIAS carom_${name})
  set_target_properties(carom_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(carom_${name} PUBLIC cxx_std_23)
  target_include_directories(carom_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Beyond the kernel, most of the time to compile goes to other libraries' headers.
  if(NOT name STREQUAL "kernel")
    set_target_properties(carom_${name} PROPERTIES UNITY_BUILD ON)
  endif()
  carom_set_warnings(carom_${name})
  set_property(GLOBAL APPEND PROPERTY CAROM_COMPONENTS ${name})
endfunction()

# carom_add_schema(owner name) compiles ./schema/name.capnp into the target `owner`.
function(carom_add_schema owner name)
  find_package(CapnProto CONFIG REQUIRED)
  set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/schema)
  capnp_generate_cpp(sources headers schema/${name}.capnp)
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${owner} PRIVATE ${sources})
  target_include_directories(${owner} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${owner} PRIVATE CapnProto::capnp)
  if(CapnProto_VERSION VERSION_LESS 0.10)
    target_compile_options(${owner} PRIVATE "SHELL:-include ${PROJECT_SOURCE_DIR}/cmake/capnp_comparisons.hpp")
  endif()
endfunction()
