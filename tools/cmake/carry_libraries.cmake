# Copies the shared libraries in FILES, or those that PROGRAM needs, into FOLDER, each with its
# licence if the system has one on file. The C and C++ run-time libraries stay the host's own,
# because its GPU drivers were built against them.
cmake_policy(VERSION 3.22)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM linux+elf)
if(PROGRAM)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAM} RESOLVED_DEPENDENCIES_VAR FILES
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
endif()
file(MAKE_DIRECTORY ${FOLDER})
foreach(library IN LISTS FILES)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} real)
  file(COPY_FILE ${real} ${FOLDER}/${name})
  cmake_path(GET real FILENAME real_name)
  execute_process(COMMAND dpkg-query --search */${real_name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
    file(COPY_FILE /usr/share/doc/${owner}/copyright ${FOLDER}/${name}.copyright)
  else()
    message(WARNING "No licence was found for ${name}; add it before you pass this on.")
  endif()
endforeach()
