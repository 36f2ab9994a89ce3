# Only the headers are needed: the loader is opened at run time.
find_path(GPUBENCH_OPENCL_HEADERS CL/cl.h)
if(NOT GPUBENCH_OPENCL_HEADERS)
  message(STATUS "No OpenCL headers: building without OpenCL")
  gpubench_library(opencl not_built.cpp pocl_cache.cpp)
  target_link_libraries(gpubench_opencl PUBLIC gpubench_gpu)
  return()
endif()

gpubench_library(opencl api.cpp backend.cpp dialect.cpp hardware.cpp memory.cpp program.cpp
                 pocl_cache.cpp queue.cpp runtime.cpp self_test.cpp survey.cpp)
target_include_directories(gpubench_opencl SYSTEM PUBLIC ${GPUBENCH_OPENCL_HEADERS})
target_link_libraries(gpubench_opencl PUBLIC gpubench_gpu PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
