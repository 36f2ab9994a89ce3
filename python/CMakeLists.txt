find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS native.cpp)
gpubench_warnings(_native)
target_link_libraries(_native PRIVATE gpubench_commands lyra2)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib BUILD_WITH_INSTALL_RPATH ON)

add_executable(write_functions write_functions.cpp)
gpubench_warnings(write_functions)
target_link_libraries(write_functions PRIVATE gpubench_commands)
set(functions ${CMAKE_CURRENT_BINARY_DIR}/commands.py ${CMAKE_CURRENT_BINARY_DIR}/commands.pyi)
add_custom_command(OUTPUT ${functions} COMMAND write_functions ${functions} DEPENDS write_functions VERBATIM)
add_custom_target(python_package ALL DEPENDS ${functions} _native lyra2-gpubench)

# The package holds the program too, laid out as in a build folder.
set(python COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY lyra2_gpubench DESTINATION . ${python} PATTERN __pycache__ EXCLUDE)
install(FILES ${functions} DESTINATION lyra2_gpubench ${python})
install(TARGETS _native lyra2-gpubench lyra2-gpubench-worker DESTINATION lyra2_gpubench ${python})
install(FILES $<TARGET_FILE:lyra2> DESTINATION lyra2_gpubench/lib RENAME liblyra2.so.1 ${python})
