# The part that liblyra2 links too.
set(basics instruction_sets.cpp pages.cpp team.cpp)
gpubench_library(cpu_basics ${basics})
target_link_libraries(gpubench_cpu_basics PUBLIC gpubench_bytes Threads::Threads)
if(GPUBENCH_LIBRARY_ONLY)
  return()
endif()

pkg_check_modules(crypt REQUIRED IMPORTED_TARGET libxcrypt)
# The archive where there is one: the shared library would bring OpenMP along.
find_library(GPUBENCH_LIBB2 NAMES libb2.a b2 REQUIRED)
gpubench_folder(cpu EXCEPT ${basics} PUBLIC gpubench_core gpubench_cpu_basics PkgConfig::sodium
                PRIVATE ${GPUBENCH_LIBB2} PkgConfig::crypt)
