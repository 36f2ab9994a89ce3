add_executable(lyra2-benchmark cpu_targets.cpp gpu_targets.cpp john_targets.cpp main.cpp
                               race.cpp scheme_targets.cpp scoreboard.cpp)
gpubench_warnings(lyra2-benchmark)
# Nothing in the benchmark itself is timed.
target_compile_options(lyra2-benchmark PRIVATE -O0)
target_compile_definitions(lyra2-benchmark PRIVATE PROGRAM_PATH="$<TARGET_FILE:lyra2-gpubench>")
target_link_libraries(lyra2-benchmark PRIVATE gpubench_measure CLI11::CLI11 PkgConfig::sodium)
add_dependencies(lyra2-benchmark lyra2-gpubench)
