# What `cmake --install` puts where for liblyra2.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS lyra2 EXPORT lyra2 INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES lib/include/lyra2.h TYPE INCLUDE)
install(EXPORT lyra2 NAMESPACE lyra2:: FILE lyra2Config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lyra2)
# The interface only grows, so any later version will do.
write_basic_package_version_file(lyra2ConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lyra2ConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lyra2)

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lib/lyra2.pc.in lyra2.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lyra2.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
