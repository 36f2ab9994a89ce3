# CPack runs this on the installed tree, before it packs it.
cmake_policy(VERSION 3.22)
set(root ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

if(CPACK_GENERATOR STREQUAL "DEB")
  # Where Debian looks for these.
  set(share ${root}/${CPACK_GPUBENCH_DATADIR})
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  file(COPY_FILE ${root}/${CPACK_GPUBENCH_DOCDIR}/LICENSE ${root}/${CPACK_GPUBENCH_DOCDIR}/copyright)
  execute_process(COMMAND gzip -9n ${root}/${CPACK_GPUBENCH_MANDIR}/man1/lyra2-gpubench.1
                  COMMAND_ERROR_IS_FATAL ANY)
else()
  set(PROGRAM ${root}/${CPACK_GPUBENCH_BINDIR}/lyra2-gpubench)
  set(FOLDER ${root}/${CPACK_GPUBENCH_PRIVATE_LIBDIR})
  include(${CMAKE_CURRENT_LIST_DIR}/carry_libraries.cmake)
endif()
