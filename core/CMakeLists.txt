add_custom_target(
  gpubench_version
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DSOURCE=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  BYPRODUCTS version.cpp)

gpubench_library(core
  argon2.cpp scrypt.cpp tigerphs.cpp
  bytes.cpp device.cpp disk_cache.cpp error.cpp host.cpp lyra2.cpp lyra2_schedule.cpp params.cpp
  shared_library.cpp units.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_dependencies(gpubench_core gpubench_version)
target_link_libraries(gpubench_core PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::sodium ${CMAKE_DL_LIBS})
