set(shared foreign/channel.cpp foreign/printed_hash.cpp)
gpubench_library(foreign ${shared})
target_link_libraries(gpubench_foreign PUBLIC gpubench_core)

# It must lie beside every program that runs someone else's code.
set(worker foreign/library_code.cpp foreign/program_code.cpp foreign/worker_main.cpp)
add_executable(lyra2-gpubench-worker ${worker})
gpubench_warnings(lyra2-gpubench-worker)
target_link_libraries(lyra2-gpubench-worker PRIVATE gpubench_foreign)

gpubench_folder(devices EXCEPT ${shared} ${worker}
                PUBLIC gpubench_cuda gpubench_opencl gpubench_foreign gpubench_records)
add_dependencies(gpubench_devices lyra2-gpubench-worker)
