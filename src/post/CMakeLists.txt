add_host_sources(.)

# Debian 12's CMake package for OpenColorIO names folders that do not exist.
find_library(opencolorio OpenColorIO REQUIRED)
target_link_libraries(matprev_host PRIVATE ${opencolorio})

# Open Image Denoise is not linked: it is large, and is loaded when a picture asks for it.
if(OpenImageDenoise_FOUND)
  target_compile_definitions(matprev_host PUBLIC
    MATPREV_DENOISER="$<TARGET_SONAME_FILE_NAME:OpenImageDenoise>")
  target_include_directories(matprev_host SYSTEM PRIVATE
    $<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(matprev_host INTERFACE LINKER:-rpath,$<TARGET_FILE_DIR:OpenImageDenoise>)
else()
  message(STATUS "Open Image Denoise 2 was not found: --denoise will not work")
endif()
