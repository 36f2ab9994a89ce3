gpubench_test(study SOURCES study_test.cpp LIBRARIES gpubench_study)
gpubench_program_tests(study dieharder reproduce results)
gpubench_label(needy study.dieharder)
