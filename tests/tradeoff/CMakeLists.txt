gpubench_test(tradeoff SOURCES attack_test.cpp rules_test.cpp traffic_test.cpp
  LIBRARIES gpubench_tradeoff)
gpubench_program_tests(tradeoff leak tradeoff)
