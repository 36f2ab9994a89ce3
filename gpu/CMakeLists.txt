gpubench_library(gpu
  device.cpp hasher.cpp plan.cpp probes.cpp schedule.cpp
  argon2.cpp lyra2.cpp lyra2_alone.cpp lyra2_teams.cpp scrypt.cpp tigerphs.cpp)
target_link_libraries(gpubench_gpu PUBLIC gpubench_core)
file(GLOB kernels RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS kernels/*.cl)
gpubench_embed(gpu ${kernels})
