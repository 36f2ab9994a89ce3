add_executable(write_help completion.cpp main.cpp manual_page.cpp)
gpubench_warnings(write_help)
target_link_libraries(write_help PRIVATE gpubench_cli)

set(files lyra2-gpubench.1 lyra2-gpubench.bash _lyra2-gpubench lyra2-gpubench.fish)
add_custom_command(OUTPUT ${files} COMMAND write_help ${CMAKE_CURRENT_BINARY_DIR} DEPENDS write_help
                   VERBATIM)
add_custom_target(gpubench_help ALL DEPENDS ${files})
