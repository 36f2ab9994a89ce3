gpubench_test(measure
  SOURCES ceiling_test.cpp costs_test.cpp explanation_test.cpp input_test.cpp measure_test.cpp published_test.cpp
          report_test.cpp tuner_test.cpp
  LIBRARIES gpubench_report)
