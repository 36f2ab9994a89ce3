# A sanitizer's run-time library is not something to ship.
if(GPUBENCH_SANITIZER)
  return()
endif()

gpubench_program_tests(install packages help configure bundle)
gpubench_label(needy install.packages install.help install.configure install.bundle)
set_property(TEST install.packages install.help APPEND PROPERTY ENVIRONMENT
             BUILD=${PROJECT_BINARY_DIR})
