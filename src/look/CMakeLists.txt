add_layer(look PUBLIC matprev_render PRIVATE OpenImageIO::OpenImageIO pugixml::pugixml ${CMAKE_DL_LIBS})

# Open Image Denoise is not linked: it is large, and is loaded when a picture asks for it.
find_package(OpenImageDenoise 2 QUIET GLOBAL)
if(OpenImageDenoise_FOUND)
  target_compile_definitions(matprev_look PUBLIC
    MATPREV_DENOISER="$<TARGET_SONAME_FILE_NAME:OpenImageDenoise>")
  target_include_directories(matprev_look SYSTEM PRIVATE
    $<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(matprev_look INTERFACE LINKER:-rpath,$<TARGET_FILE_DIR:OpenImageDenoise>)
else()
  message(STATUS "Open Image Denoise 2 was not found: --denoise will not work")
endif()
