carom_add_test(c_api_tests SOURCES c_api_test.cpp LIBRARIES carom::c carom::service)

set(environment
  CAROM_BUILD_DIR=${PROJECT_BINARY_DIR}
  PYTHONDONTWRITEBYTECODE=1
  PYTHONPATH=${PROJECT_BINARY_DIR}/python
)
set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME python COMMAND ${pytest} ${here}/test_laws.py ${here}/test_worlds.py ${PROJECT_SOURCE_DIR}/examples/python)
add_test(NAME render COMMAND ${pytest} ${here}/test_render.py)
add_test(NAME packages COMMAND ${pytest} ${here}/test_packages.py)
add_test(NAME viewer COMMAND node --test ${here}/viewer.test.js)
set_tests_properties(python render packages viewer PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
set_tests_properties(python packages viewer PROPERTIES LABELS long)
