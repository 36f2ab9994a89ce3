gpubench_test(tradeoff SOURCES attack_test.cpp rules_test.cpp traffic_test.cpp
  LIBRARIES gpubench_tradeoff)
gpubench_program_tests(tradeoff leak tradeoff)
# The longest under a sanitizer, so it starts first.
set_tests_properties(tradeoff.tradeoff PROPERTIES COST 1000)
if(GPUBENCH_SANITIZER STREQUAL Races)
  # It would take most of an hour. input.schema runs the same threads on a small hash.
  gpubench_label(slow tradeoff.tradeoff)
endif()
