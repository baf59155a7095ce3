find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

carom_add_library(service
  src/net/channel.cpp
  src/net/http.cpp
  src/net/loop.cpp
  src/net/url.cpp
  src/net/websocket.cpp
)
target_include_directories(carom_service PRIVATE src)
target_link_libraries(carom_service
  PUBLIC carom::kernel
  PRIVATE Boost::json Boost::url OpenSSL::SSL Threads::Threads
)
