add_subdirectory(service)
