if(NOT GPUBENCH_HAS_CUDA)
  message(STATUS "CUDA: its tests are left out with it")
  return()
endif()

# With the real NVRTC.
add_library(machine_code STATIC machine_code.cpp)
gpubench_warnings(machine_code)
target_include_directories(machine_code SYSTEM PUBLIC ${GPUBENCH_CUDA_INCLUDE})
target_link_libraries(machine_code PUBLIC gpubench_cuda gpubench_schemes)
gpubench_test(nvrtc SOURCES compile_test.cpp LIBRARIES machine_code)
add_executable(write_cubins write_cubins.cpp)
gpubench_warnings(write_cubins)
target_compile_options(write_cubins PRIVATE -O0)
target_link_libraries(write_cubins PRIVATE machine_code gpubench_measure nlohmann_json::nlohmann_json)

# One library stands in for the driver, NVRTC and NVML, and runs kernels in the interpreter of PTX.
# That checks their accesses itself, so no build slows it with a sanitizer.
add_library(ptx STATIC ptx/arithmetic.cpp ptx/decode.cpp ptx/meetings.cpp ptx/memory.cpp
                       ptx/parser.cpp ptx/races.cpp ptx/scheduler.cpp ptx/transfers.cpp)
add_library(cuda_stand_in MODULE stand_in/devices.cpp stand_in/launch.cpp stand_in/memory.cpp
                                 stand_in/nvml.cpp stand_in/nvrtc.cpp)
foreach(target ptx cuda_stand_in)
  gpubench_warnings(${target})
  target_compile_options(${target} PRIVATE -O2 -g0 -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()
set_target_properties(ptx PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(ptx PUBLIC ${PROJECT_SOURCE_DIR})

set(folders ${GPUBENCH_CUDA_INCLUDE}/../lib64 ${GPUBENCH_CUDA_INCLUDE}/../lib)
find_library(GPUBENCH_NVRTC nvrtc HINTS ${folders} REQUIRED)
find_library(GPUBENCH_NVRTC_BUILTINS nvrtc-builtins HINTS ${folders} REQUIRED)
target_compile_definitions(cuda_stand_in PRIVATE REAL_NVRTC="${GPUBENCH_NVRTC}"
                                                 REAL_NVRTC_BUILTINS="${GPUBENCH_NVRTC_BUILTINS}")
target_include_directories(cuda_stand_in SYSTEM PRIVATE ${GPUBENCH_CUDA_INCLUDE})
target_link_libraries(cuda_stand_in PRIVATE ptx ${CMAKE_DL_LIBS})

# The program's cache sees only the stand-in's version of NVRTC, so the folder tells the real one.
file(TIMESTAMP ${GPUBENCH_NVRTC} release %s)
set(stand_in_cache ${PROJECT_BINARY_DIR}/cache/stand-in-${release})

function(gpubench_stand_in_program name)
  add_executable(${name} ${ARGN})
  gpubench_warnings(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE STAND_IN_LIBRARY="$<TARGET_FILE:cuda_stand_in>"
                                             STAND_IN_CACHE="${stand_in_cache}")
  target_include_directories(${name} SYSTEM PRIVATE ${GPUBENCH_CUDA_INCLUDE})
  target_link_libraries(${name} PRIVATE gpubench_cuda test_support GTest::gtest_main GTest::gmock)
  add_dependencies(${name} cuda_stand_in)
endfunction()

gpubench_test(ptx SOURCES ptx_test.cpp LIBRARIES ptx)

gpubench_stand_in_program(cuda_backend_tests backend_test.cpp nvrtc_files_test.cpp)
add_test(NAME cuda_backend COMMAND cuda_backend_tests)
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  add_dependencies(sanitized_tests cuda_backend_tests)
  set_tests_properties(cuda_backend PROPERTIES LABELS sanitized)
endif()

gpubench_stand_in_program(cuda_tests kernel_test.cpp mutation_test.cpp schemes_test.cpp)
foreach(shard 0 1)
  add_test(NAME cuda_kernels_${shard} COMMAND cuda_tests)
  set_tests_properties(cuda_kernels_${shard} PROPERTIES ENVIRONMENT
                       "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_test(NAME cuda_program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/program_test.sh
                                   $<TARGET_FILE:lyra2-gpubench> $<TARGET_FILE:cuda_stand_in>)
set_tests_properties(cuda_program PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${stand_in_cache})

foreach(card h100 rtx5090)
  add_test(NAME sass_report_${card}
           COMMAND ${PROJECT_SOURCE_DIR}/tools/sass-report ${PROJECT_BINARY_DIR} --card ${card}
                   --tcost 1,2,8 --against ${PROJECT_SOURCE_DIR}/results/timing-model/cycles.jsonl)
endforeach()
gpubench_program_tests(cuda timing_model compile_for)
gpubench_label(slow nvrtc cuda.compile_for cuda_kernels_0 cuda_kernels_1 sass_report_h100)
gpubench_label(full sass_report_rtx5090)
