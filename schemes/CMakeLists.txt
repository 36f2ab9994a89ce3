# The objects that the program measures and liblyra2 ships.
set(lyra2_fast lyra2/hash.cpp lyra2/phc_string.cpp lyra2/schedule.cpp)
gpubench_library(lyra2_fast ${lyra2_fast})
gpubench_loops(gpubench_lyra2_fast lyra2/loops.cpp)
target_link_libraries(gpubench_lyra2_fast PUBLIC gpubench_cpu_basics)
if(GPUBENCH_LIBRARY_ONLY)
  return()
endif()

# The list. Each folder's scheme.cpp defines FOLDER_schemes().
set(folders
  lyra2
  argon2
  scrypt
  tigerphs
  bcrypt
  yescrypt
  pbkdf2
  lyra2_v1
)

gpubench_library(schemes described.cpp kdbx.cpp legacy.cpp list.cpp luks.cpp stored.cpp
                 stray_hashes.cpp ${CMAKE_CURRENT_BINARY_DIR}/folders.cpp)
foreach(folder IN LISTS folders)
  set(here RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS)
  file(GLOB sources ${here} ${folder}/*.cpp)
  file(GLOB loops ${here} ${folder}/loops.cpp)
  list(REMOVE_ITEM sources ${lyra2_fast} ${loops})
  gpubench_library(${folder} ${sources})
  # By itself, so that it cannot come to call the fast code's helpers.
  set_source_files_properties(${folder}/reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(TARGET gpubench_${folder}_fast)
    target_link_libraries(gpubench_${folder} PRIVATE gpubench_${folder}_fast)
  elseif(loops)
    gpubench_loops(gpubench_${folder} ${loops})
  endif()
  target_link_libraries(gpubench_${folder} PUBLIC gpubench_cpu gpubench_gpu gpubench_pebbling)
  target_link_libraries(gpubench_schemes PUBLIC gpubench_${folder})
  string(APPEND declarations "std::vector<Scheme> ${folder}_schemes();\n")
  string(APPEND calls "${folder}_schemes(), ")
endforeach()
target_link_libraries(gpubench_lyra2_v1 PRIVATE gpubench_lyra2 gpubench_lyra2_fast)
target_link_libraries(gpubench_pbkdf2 PRIVATE PkgConfig::openssl)
target_link_libraries(gpubench_scrypt PRIVATE PkgConfig::openssl)

file(CONFIGURE OUTPUT folders.cpp CONTENT [[
#include "schemes/list.hpp"
namespace gpubench {
@declarations@
std::vector<std::vector<Scheme>> schemes_by_folder() { return {@calls@}; }
}
]] @ONLY)
