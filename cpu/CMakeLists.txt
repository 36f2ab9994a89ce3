# Its own library, so that it cannot come to share code with the fast paths.
gpubench_library(cpu_reference lyra2/reference.cpp)
target_link_libraries(gpubench_cpu_reference PUBLIC gpubench_core)
