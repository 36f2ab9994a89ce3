gpubench_test(report SOURCES report_test.cpp LIBRARIES gpubench_report)
gpubench_program_tests(report brief ceilings compare exports figures front join later_mismatch output page rounds)
gpubench_label(needy report.page report.exports)
