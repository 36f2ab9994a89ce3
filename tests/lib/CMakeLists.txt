function(lyra2_c_program name)
  add_executable(${name} ${ARGN})
  gpubench_warnings(${name})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE lyra2::lyra2 Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

lyra2_c_program(lib_api_tests api_test.c)
lyra2_c_program(lib_vectors_tests vectors_test.c)
lyra2_c_program(lib_strings_tests strings_test.c)
add_test(NAME lib.vectors COMMAND lib_vectors_tests ${PROJECT_SOURCE_DIR}/tests/vectors/lyra2.jsonl)
if(GPUBENCH_LIBRARY_ONLY)
  add_test(NAME lib.api COMMAND lib_api_tests)
  add_test(NAME lib.strings COMMAND lib_strings_tests)
  return()
endif()

gpubench_sanitized_test(lib.api lib_api_tests)
gpubench_sanitized_test(lib.strings lib_strings_tests)
# Slow under the sanitizers, so there it waits for `tools/test --full`.
set_tests_properties(lib.vectors PROPERTIES LABELS program)

# The rest replace malloc, or load the library into programs that have no sanitizer.
if(GPUBENCH_SANITIZER)
  return()
endif()

lyra2_c_program(lib_faults_tests faults_test.c stingy_system.c)
add_test(NAME lib.faults COMMAND lib_faults_tests)

lyra2_c_program(hash_and_wait hash_and_wait.c stingy_system.c)
# Binding a symbol on first use would write over the stack that is to be searched.
target_link_options(hash_and_wait PRIVATE LINKER:-z,now)
lyra2_c_program(login_example ${PROJECT_SOURCE_DIR}/examples/c/login.c)
gpubench_program_tests(lib library)
gpubench_label(needy lib.library)
set_property(TEST lib.library APPEND PROPERTY ENVIRONMENT
  LIBLYRA2=$<TARGET_FILE:lyra2>
  HASH_AND_WAIT=$<TARGET_FILE:hash_and_wait>
  LOGIN_EXAMPLE=$<TARGET_FILE:login_example>)
