# What `cmake --install` and CPack deliver. The program finds its kernels and examples relative to
# itself, so the build tree has the same layout and an installation can be moved.

set(examples share/matprev/examples)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${examples})
foreach(folder materials scenes)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${examples}/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION ${examples})
endforeach()

# Libraries are looked for in the installation's own prefix, and then where they were at build time.
install(TARGETS matprev DESTINATION bin)
set_target_properties(matprev PROPERTIES INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH ON)
foreach(module shader_compiler kernel_baseline kernel_avx2 kernel_avx512)
  if(TARGET ${module})
    install(TARGETS ${module} DESTINATION lib/matprev)
    set_target_properties(${module} PROPERTIES INSTALL_RPATH $ORIGIN/.. INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()

install(FILES environment.yml DESTINATION share/matprev)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/matprev)
install(DIRECTORY docs DESTINATION share/doc/matprev)
install(DIRECTORY renders/gallery DESTINATION share/doc/matprev/renders)

# Installs as `file` what `matprev ARGN` prints.
function(install_output file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file FILENAME name)
  set(printed ${PROJECT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:matprev>\" ${ARGN}
    OUTPUT_FILE \"${printed}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION ${folder})
endfunction()

foreach(kind material scene manifest)
  install_output(share/matprev/schemas/${kind}.schema.json schema ${kind})
endforeach()
install_output(share/bash-completion/completions/matprev completion bash)
install_output(share/zsh/site-functions/_matprev completion zsh)
install_output(share/fish/vendor_completions.d/matprev.fish completion fish)

# A .deb can name its dependencies only if they are the distribution's own.
set(CPACK_GENERATOR TGZ)
find_program(dpkg_shlibdeps dpkg-shlibdeps)
if(dpkg_shlibdeps AND OpenImageIO_DIR MATCHES "^/(usr/)?lib/")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME matprev-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The matprev authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
