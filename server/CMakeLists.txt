add_subdirectory(match)
add_subdirectory(service)
