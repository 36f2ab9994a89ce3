gpubench_program_tests(layout layout links)
