# What `cmake --install` puts where. Every path between the files is relative, so the tree can move.
include(GNUInstallDirs)

# The archive brings libraries that a machine may lack, and keeps them out of other programs' way.
set(worker_folder ${CMAKE_INSTALL_BINDIR}/../libexec/lyra2-gpubench)
cmake_path(NORMAL_PATH worker_folder)
set(GPUBENCH_PRIVATE_LIBDIR ${worker_folder}/lib)
set_target_properties(lyra2-gpubench PROPERTIES INSTALL_RPATH $ORIGIN/../libexec/lyra2-gpubench/lib)
set_target_properties(lyra2-gpubench-worker PROPERTIES INSTALL_RPATH $ORIGIN/lib)
# To leave room for another, CMake pads a build's own RUNPATH with empty entries, and the dynamic
# loader takes those for the current folder.
set_target_properties(lyra2-gpubench lyra2-gpubench-worker PROPERTIES
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS lyra2-gpubench)
install(TARGETS lyra2-gpubench-worker RUNTIME DESTINATION ${worker_folder})

set(help ${PROJECT_BINARY_DIR}/cli/help)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${help}/lyra2-gpubench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${help}/lyra2-gpubench.bash DESTINATION ${share}/bash-completion/completions
        RENAME lyra2-gpubench)
install(FILES ${help}/_lyra2-gpubench DESTINATION ${share}/zsh/site-functions)
install(FILES ${help}/lyra2-gpubench.fish DESTINATION ${share}/fish/vendor_completions.d)

# Laid out as in the checkout, so that the links between the pages hold.
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(DIRECTORY results TYPE DOC OPTIONAL)
file(GLOB data CONFIGURE_DEPENDS docs/*.schema.json tools/*.sbatch)
install(FILES ${data} DESTINATION ${share}/lyra2-gpubench)
install(DIRECTORY tests/vectors DESTINATION ${share}/lyra2-gpubench)

include(tools/cmake/install_library.cmake)

# Builds all that is installed, and no tests.
add_custom_target(installable)
add_dependencies(installable lyra2-gpubench lyra2-gpubench-worker lyra2 gpubench_help)
