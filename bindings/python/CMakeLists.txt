# A machine may have several Pythons. Unless told which, take the first that has NumPy.
function(carom_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE python3 VALIDATOR carom_has_numpy REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The build tree holds the whole package, so PYTHONPATH=build/python works.
set(package_dir ${PROJECT_BINARY_DIR}/python/carom)
file(MAKE_DIRECTORY ${package_dir})
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/carom carom/*.py*)
foreach(file IN LISTS package_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/carom/${file} ${package_dir}/${file} COPY_ON_ERROR SYMBOLIC)
endforeach()

Python_add_library(carom_python MODULE WITH_SOABI src/laws.cpp src/shots.cpp src/worlds.cpp)
target_link_libraries(carom_python PRIVATE carom::replay pybind11::headers)
target_compile_definitions(carom_python PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
# The time goes in the kernel, and the bindings are slow to optimise.
target_compile_options(carom_python PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_options(carom_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(carom_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package_dir}
  CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON
)
carom_set_warnings(carom_python)
# An ordinary interpreter cannot load a sanitized module.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_target_properties(carom_python PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
install(TARGETS carom_python DESTINATION carom COMPONENT python EXCLUDE_FROM_ALL)
