add_library(gpubench_every_reader STATIC every_reader.cpp)
gpubench_warnings(gpubench_every_reader)
target_compile_options(gpubench_every_reader PRIVATE -O0)
target_link_libraries(gpubench_every_reader PUBLIC gpubench_records)

gpubench_test(input SOURCES hashcat_test.cpp results_test.cpp stored_test.cpp tables_test.cpp
              unread_test.cpp LIBRARIES gpubench_every_reader)

add_executable(print_results print_results.cpp)
gpubench_warnings(print_results)
target_compile_options(print_results PRIVATE -O0)
target_link_libraries(print_results PRIVATE gpubench_records)
gpubench_program_tests(input vector_formats schema)

# Built only when asked for by name, with Clang.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE gpubench_every_reader -fsanitize=fuzzer)
