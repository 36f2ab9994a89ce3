find_package(GTest REQUIRED)

# What `ctest -L sanitized` and `ctest -L program` need.
add_custom_target(sanitized_tests)
add_custom_target(program_tests)
add_dependencies(program_tests lyra2-gpubench test_phs print_results lib_vectors_tests)

# tools/test leaves those labelled `slow` or `needy` (of more software) to --all, and `full` to --full.
function(gpubench_label label)
  set_property(TEST ${ARGN} APPEND PROPERTY LABELS ${label})
endfunction()

# A test that the sanitizer presets build (as part of `sanitized_tests`) and run (`-L sanitized`).
function(gpubench_sanitized_test name target)
  add_test(NAME ${name} COMMAND ${target} ${ARGN})
  gpubench_label(sanitized ${name})
  add_dependencies(sanitized_tests ${target})
endfunction()

# One program, and one CTest test, for each folder. Test code is not worth the optimiser's time.
function(gpubench_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  gpubench_warnings(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gtest_main GTest::gmock)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

# Tests that run the program as a user does: test_NAME.py in this folder, for each name.
function(gpubench_program_tests group)
  set(environment
    PYTHONDONTWRITEBYTECODE=1
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
    PROGRAM=$<TARGET_FILE:lyra2-gpubench>
    TEST_PHS=$<TARGET_FILE:test_phs>)
  if(GPUBENCH_SANITIZER)
    # No test expects 99, and some expect a crash or a refused allocation.
    set(options exitcode=99:handle_segv=0:allocator_may_return_null=1)
    # GCC 12 misjudges the thread-local storage of libraries opened at run time, and then crashes.
    list(APPEND environment
      SANITIZER=${GPUBENCH_SANITIZER}
      ASAN_OPTIONS=${options}:intercept_tls_get_addr=0
      UBSAN_OPTIONS=${options}:print_stacktrace=1
      LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.supp
      TSAN_OPTIONS=${options})
  endif()
  foreach(name IN LISTS ARGN)
    add_test(NAME ${group}.${name} COMMAND ${Python_EXECUTABLE} -m unittest -v test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${group}.${name} PROPERTIES LABELS program ENVIRONMENT "${environment}")
  endforeach()
endfunction()

foreach(folder support layout core cpu gpu cuda opencl measure cli input report advice tradeoff study
               lib python release install bench)
  add_subdirectory(${folder})
endforeach()
