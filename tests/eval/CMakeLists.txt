gpubench_test(eval
  SOURCES input_test.cpp measure_test.cpp report_test.cpp tuner_test.cpp
  LIBRARIES gpubench_eval nlohmann_json::nlohmann_json)
