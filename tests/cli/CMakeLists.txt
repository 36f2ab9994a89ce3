gpubench_test(cli SOURCES sweep_test.cpp cli_test.cpp LIBRARIES gpubench_commands)

add_library(test_phs MODULE test_phs.cpp)
gpubench_warnings(test_phs)
target_compile_definitions(test_phs PRIVATE PROGRAM="$<TARGET_FILE:lyra2-gpubench>")

gpubench_program_tests(cli bad_input check costs exports gate commands run resume record_file slurm schemes time_cost other_code libraries example_workers encoded gpu_check own_kernels)
gpubench_label(needy cli.slurm cli.gpu_check cli.example_workers)
