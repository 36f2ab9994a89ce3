gpubench_library(gpu device.cpp hasher.cpp lyra2.cpp plan.cpp probes.cpp)
target_link_libraries(gpubench_gpu PUBLIC gpubench_core)
gpubench_embed(gpu
  kernels/batch.cl kernels/grid_row.cl kernels/lyra2_cells.cl kernels/lyra2_ends.cl
  kernels/lyra2_mix.cl kernels/lyra2_passes.cl kernels/lyra2_schedule.cl kernels/lyra2_sponge.cl
  kernels/probes.cl)
