gpubench_test(gpu SOURCES host_logic_test.cpp schedule_test.cpp LIBRARIES gpubench_gpu test_support)
