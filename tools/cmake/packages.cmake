# A .deb and a .tar.gz. package_layout.cmake has what differs between them.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_FILE_NAME lyra2-gpubench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "measure password hashes against GPU attackers")
set(CPACK_PACKAGE_DESCRIPTION
"Measures what Lyra2, Argon2, scrypt, TigerPHS, bcrypt, yescrypt and PBKDF2
cost one login, and how fast a GPU can guess at them. It comes with liblyra2,
a C library of the Lyra2 code that it measures.")
set(CPACK_PACKAGE_CONTACT "The lyra2-gpubench authors" CACHE STRING "The maintainer of the .deb")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are opened or run when they are needed, and the program says so if one is missing.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd, gnuplot-nox | gnuplot, \
fonts-dejavu-core, libargon2-1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libjna-java")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_layout.cmake)
foreach(folder BINDIR DATADIR DOCDIR MANDIR)
  set(CPACK_GPUBENCH_${folder} ${CMAKE_INSTALL_${folder}})
endforeach()
set(CPACK_GPUBENCH_PRIVATE_LIBDIR ${GPUBENCH_PRIVATE_LIBDIR})
include(CPack)
