if(NOT GPUBENCH_OPENCL_HEADERS)
  message(STATUS "No OpenCL headers: the OpenCL tests are left out")
  return()
endif()

find_program(GPUBENCH_OCLGRIND oclgrind)
find_program(GPUBENCH_CLANG NAMES clang-22 clang clang-15 clang-14)
find_program(GPUBENCH_PTXAS ptxas HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)

add_executable(opencl_hash_once hash_once.cpp)
gpubench_warnings(opencl_hash_once)
target_compile_options(opencl_hash_once PRIVATE -O0)
target_link_libraries(opencl_hash_once PRIVATE gpubench_opencl gpubench_schemes)

add_executable(opencl_tests kernel_test.cpp offline_test.cpp probes_test.cpp runtime_test.cpp
                            schemes_test.cpp)
gpubench_warnings(opencl_tests)
add_dependencies(opencl_tests opencl_hash_once)
target_compile_options(opencl_tests PRIVATE -O0)
target_link_libraries(opencl_tests PRIVATE gpubench_opencl test_support GTest::gtest_main GTest::gmock)
target_compile_definitions(opencl_tests PRIVATE HASH_ONCE="$<TARGET_FILE:opencl_hash_once>")
foreach(tool OCLGRIND CLANG PTXAS)
  set(path "")
  if(GPUBENCH_${tool})
    set(path ${GPUBENCH_${tool}})
  else()
    message(STATUS "No ${tool}: the OpenCL tests that need it will be skipped")
  endif()
  target_compile_definitions(opencl_tests PRIVATE ${tool}="${path}")
endforeach()

# Shards, for CTest to run side by side. Further arguments go into the environment.
set(sharded "")
macro(opencl_shard name filter)
  add_test(NAME opencl-${name} COMMAND opencl_tests --gtest_filter=${filter})
  set_tests_properties(opencl-${name} PROPERTIES ENVIRONMENT
                       "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;${ARGN}")
  string(APPEND sharded ":${filter}")
endmacro()

foreach(shape one_thread four_lane rows_on_chip one_row_on_chip matrix_on_chip chain_and_helper
              staggered replaying)
  opencl_shard(${shape} */Shape.*/${shape})
endforeach()
opencl_shard(other-schemes */OtherSchemes.*:OtherAnswers.*)
opencl_shard(long-vectors LongVectors.*)
opencl_shard(small-device SmallDevice.* POCL_MEMORY_LIMIT=1)
opencl_shard(oclgrind */Oclgrind*)
opencl_shard(rest -${sharded})

# One kernel of Lyra2 stays in the quick suite.
get_directory_property(slow TESTS)
list(REMOVE_ITEM slow opencl-four_lane opencl-long-vectors opencl-small-device)
gpubench_label(slow ${slow})
