gpubench_test(eval
  SOURCES ceiling_test.cpp explanation_test.cpp input_test.cpp measure_test.cpp published_test.cpp
          report_test.cpp tuner_test.cpp
  LIBRARIES gpubench_eval nlohmann_json::nlohmann_json)
