add_host_sources(. http_server.cpp)

foreach(part viewer.html viewer.css controls.js viewer.js)
  string(MAKE_C_IDENTIFIER ${part} name)
  embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${name})
endforeach()

# As a shared library, cpp-httplib brings OpenSSL with it, so it lives in a module that only `view`
# opens. Where it is a header alone, its CMake package would add TLS and compression, unused here.
add_library(http_server MODULE http_server.cpp)
find_package(Threads REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
target_include_directories(http_server PRIVATE ..)
target_include_directories(http_server SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(http_server PRIVATE Threads::Threads)
file(STRINGS ${HTTPLIB_INCLUDE_DIR}/httplib.h header_only REGEX "^inline Server::Server\\(")
if(NOT header_only)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  target_link_libraries(http_server PRIVATE PkgConfig::httplib)
endif()
target_link_options(http_server PRIVATE LINKER:--no-undefined)
set_target_properties(http_server PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
add_dependencies(matprev_host http_server)
