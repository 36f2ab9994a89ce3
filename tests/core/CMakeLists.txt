gpubench_test(core SOURCES input_test.cpp system_test.cpp LIBRARIES gpubench_schemes)
