# Runs at every build, and touches OUTPUT only when the commit or the changes to it do.

# `git archive` writes the commit here (see .gitattributes).
set(COMMIT "$Format:%H$")

if(EXISTS ${SOURCE}/.git)
  set(git git -C ${SOURCE} --no-optional-locks)
  execute_process(COMMAND ${git} rev-parse --verify --quiet HEAD
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  # Results and pages do not change what the program measures.
  execute_process(COMMAND ${git} diff-index --patch --binary HEAD -- . :!results :!*.md :!docs
                  OUTPUT_VARIABLE changes ERROR_QUIET)
endif()

if(COMMIT MATCHES "^[0-9a-f]+$")
  string(SUBSTRING ${COMMIT} 0 12 COMMIT)
  if(DEFINED changes AND NOT changes STREQUAL "")
    # A sweep resumes on the same commit, so two sets of changes must not share a name.
    string(SHA256 digest "${changes}")
    string(SUBSTRING ${digest} 0 8 digest)
    string(APPEND COMMIT -dirty.${digest})
  endif()
else()
  set(COMMIT unknown)
endif()
configure_file(${SOURCE}/core/version.cpp.in ${OUTPUT} @ONLY)
