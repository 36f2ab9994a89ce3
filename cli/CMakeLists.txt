gpubench_folder(cli EXCEPT main.cpp PUBLIC gpubench_commands PRIVATE CLI11::CLI11)

add_executable(lyra2-gpubench main.cpp)
gpubench_warnings(lyra2-gpubench)
target_link_libraries(lyra2-gpubench PRIVATE gpubench_cli)
