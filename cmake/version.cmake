# Runs at every build, and touches OUTPUT only when the commit changes.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} rev-parse --short=12 HEAD
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git -C ${SOURCE} --no-optional-locks status --porcelain --untracked-files=no
                  OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
if(COMMIT STREQUAL "" OR NOT DEFINED COMMIT)
  set(COMMIT unknown)
elseif(NOT changes STREQUAL "")
  string(APPEND COMMIT -dirty)
endif()
configure_file(${SOURCE}/core/version.cpp.in ${OUTPUT} @ONLY)
