add_layer(batch PUBLIC matprev_jobs PRIVATE nlohmann_json::nlohmann_json)
embed_text(matprev_batch ${CMAKE_CURRENT_SOURCE_DIR}/gallery.html gallery_page)

# Frames are keyed on the sources and libraries that decide pixels. Unlike a binary's checksum,
# that is the same for every instruction set and on every machine that builds them.
file(GLOB_RECURSE renderer_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
  ${PROJECT_SOURCE_DIR}/src/*)
list(FILTER renderer_sources EXCLUDE REGEX "^(batch|cli|flip|jobs|report)/|/\\.|~$")
list(TRANSFORM renderer_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
get_directory_property(denoiser DIRECTORY ../look DEFINITION OpenImageDenoise_VERSION)
set(renderer_version ${CMAKE_CURRENT_BINARY_DIR}/renderer_version.cpp)
add_custom_command(OUTPUT ${renderer_version} VERBATIM
  DEPENDS ${renderer_sources} renderer_version.cmake
  COMMAND ${CMAKE_COMMAND} "-Dsources=${renderer_sources}" -Doutput=${renderer_version}
          "-Dversions=${PROJECT_VERSION} ${embree_VERSION} ${OpenImageIO_VERSION} ${denoiser}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/renderer_version.cmake
  COMMENT "Hashing the renderer's sources")
target_sources(matprev_batch PRIVATE ${renderer_version})
