add_host_sources(.)

# Frames are keyed on the sources and libraries that decide pixels. Unlike a binary's checksum,
# that is the same for every instruction set and on every machine that builds them.
file(GLOB_RECURSE renderer_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
  ${PROJECT_SOURCE_DIR}/src/*)
list(FILTER renderer_sources EXCLUDE REGEX "^(analysis|batch|cli|kernel/flip|page|regression|viewer)/|/\\.|~$")
list(TRANSFORM renderer_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
set(renderer_version ${CMAKE_CURRENT_BINARY_DIR}/renderer_version.cpp)
add_custom_command(OUTPUT ${renderer_version} VERBATIM
  DEPENDS ${renderer_sources} renderer_version.cmake
  COMMAND ${CMAKE_COMMAND} "-Dsources=${renderer_sources}" -Doutput=${renderer_version}
          "-Dversions=${PROJECT_VERSION} ${embree_VERSION} ${OpenImageIO_VERSION} ${OpenImageDenoise_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/renderer_version.cmake
  COMMENT "Hashing the renderer's sources")
add_library(renderer_version STATIC ${renderer_version})
target_link_libraries(matprev_host PRIVATE renderer_version)
