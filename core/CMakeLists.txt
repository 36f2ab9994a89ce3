# The part that liblyra2 links too. It needs no other library.
gpubench_library(bytes bytes.cpp)
if(GPUBENCH_LIBRARY_ONLY)
  return()
endif()

add_custom_target(
  gpubench_version
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DSOURCE=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/tools/cmake/version.cmake
  BYPRODUCTS version.cpp)

gpubench_folder(core EXCEPT bytes.cpp PUBLIC gpubench_bytes fmt::fmt Threads::Threads
                PRIVATE PkgConfig::sodium PkgConfig::utf8proc ${CMAKE_DL_LIBS})
# By itself, so that a new commit compiles nothing else.
target_sources(gpubench_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(gpubench_core gpubench_version)
