gpubench_library(foreign foreign/channel.cpp foreign/printed_hash.cpp)
target_link_libraries(gpubench_foreign PUBLIC gpubench_core)

# It must lie beside every program that opens a phs: or cmd: device.
add_executable(lyra2-gpubench-worker foreign/run_program.cpp foreign/worker_main.cpp)
gpubench_warnings(lyra2-gpubench-worker)
target_link_libraries(lyra2-gpubench-worker PRIVATE gpubench_foreign)

gpubench_library(devices
  cmd_device.cpp foreign/device.cpp foreign/fingerprint.cpp foreign/worker.cpp machine.cpp phs_device.cpp)
target_link_libraries(gpubench_devices
  PUBLIC gpubench_core gpubench_cpu gpubench_cuda gpubench_opencl gpubench_foreign
  PRIVATE PkgConfig::sodium)
add_dependencies(gpubench_devices lyra2-gpubench-worker)

gpubench_library(commands
  devices_command.cpp hash_command.cpp report_command.cpp reproduce_command.cpp run_command.cpp
  tradeoff_command.cpp tune_command.cpp verify_command.cpp
  command.cpp file_lock.cpp grid.cpp input_flags.cpp lineup.cpp parameter_flags.cpp presets.cpp
  record_file.cpp terminal.cpp tune_question.cpp
  reproduce/folder.cpp reproduce/memmove.cpp reproduce/troupe.cpp
  sweep/dry_run.cpp sweep/flags.cpp sweep/forecast.cpp sweep/ledger.cpp sweep/runner.cpp
  sweep/schedule.cpp sweep/shard.cpp sweep/station.cpp sweep/turn.cpp)
target_link_libraries(gpubench_commands
  PUBLIC gpubench_devices gpubench_eval
  PRIVATE gpubench_advice gpubench_report gpubench_study gpubench_tradeoff
          CLI11::CLI11 nlohmann_json::nlohmann_json)
# These are slow to optimise. -Og compiles them as quickly as -O0, and a large grid runs through them.
target_compile_options(gpubench_commands PRIVATE -Og)
set_source_files_properties(cmd_device.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(lyra2-gpubench main.cpp)
gpubench_warnings(lyra2-gpubench)
target_link_libraries(lyra2-gpubench PRIVATE gpubench_commands)
# Of a template's copies the linker keeps the first. Unless the optimised reader of records comes
# before the less optimised commands, it runs on their copies of the JSON lexer and of std::string.
target_sources(lyra2-gpubench PRIVATE
  "$<FILTER:$<TARGET_OBJECTS:gpubench_eval>,INCLUDE,/input/(json_stream|text)[.]cpp>")
