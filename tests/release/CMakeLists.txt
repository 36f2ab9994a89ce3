gpubench_program_tests(release release)
set_property(TEST release.release APPEND PROPERTY ENVIRONMENT LIBLYRA2=$<TARGET_FILE:lyra2>)
