gpubench_program_tests(release release)
set_property(TEST release.release APPEND PROPERTY ENVIRONMENT LIBLYRA2=$<TARGET_FILE:lyra2>)
if(GPUBENCH_SANITIZER)
  # It runs real presets, which take minutes there, and other tests reach the same code.
  gpubench_label(slow release.release)
endif()
