gpubench_test(advice SOURCES adviser_test.cpp parts_test.cpp LIBRARIES gpubench_report)
gpubench_program_tests(advice stacks tune)
gpubench_label(needy advice.stacks)
