gpubench_library(devices machine.cpp phs_device.cpp)
target_link_libraries(gpubench_devices PUBLIC gpubench_core gpubench_cpu gpubench_cuda gpubench_opencl)

gpubench_library(commands
  command.cpp devices_command.cpp hash_command.cpp lineup.cpp record_file.cpp run_command.cpp
  sweep.cpp terminal.cpp verify_command.cpp)
target_link_libraries(gpubench_commands
  PUBLIC gpubench_devices gpubench_eval
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# These are slow to optimise, and nothing in them is timed.
set_source_files_properties(command.cpp devices_command.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(lyra2-gpubench main.cpp)
gpubench_warnings(lyra2-gpubench)
target_link_libraries(lyra2-gpubench PRIVATE gpubench_commands)
# tools/bundle puts the shared libraries there.
set_target_properties(lyra2-gpubench PROPERTIES BUILD_RPATH $ORIGIN/lib)
