gpubench_folder(gpu PUBLIC gpubench_core)
# All kernel text lies in one place, so that a user can write it out and replace any of it.
file(GLOB kernels RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS kernels/*.cl
     ../schemes/*/kernels/*.cl ../cuda/prelude.cuh ../opencl/*.cl)
gpubench_embed(gpu ${kernels})
