pkg_check_modules(argon2 REQUIRED IMPORTED_TARGET libargon2)
set(libraries lyra2 test_support PkgConfig::argon2)
gpubench_test(cpu SOURCES cpu_test.cpp LIBRARIES ${libraries})

# These objects take the place of every scheme's loops for AVX-512.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB loops CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemes/*/loops.cpp)
  add_library(emulated_avx512 OBJECT ${loops})
  target_include_directories(emulated_avx512 PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(emulated_avx512 PRIVATE GPUBENCH_ISA_HEADER="tests/cpu/emulated_avx512.hpp")
  target_compile_options(emulated_avx512 PRIVATE -mavx2 -Og -fno-inline-functions -Wno-psabi)
  gpubench_test(avx512 SOURCES cpu_test.cpp LIBRARIES emulated_avx512 ${libraries})
  target_compile_definitions(avx512_tests PRIVATE EMULATED_AVX512)
  set_property(TEST avx512 APPEND PROPERTY ENVIRONMENT GTEST_FILTER=*EachInstructionSet*
               GPUBENCH_FULL_TESTS=0) # emulation is too slow for the large answers
endif()

add_executable(every_cpu_path every_path.cpp)
gpubench_warnings(every_cpu_path)
target_link_libraries(every_cpu_path PRIVATE gpubench_schemes)
if(CMAKE_BUILD_TYPE STREQUAL "Races")
  # Slow to build, and liblyra2's own tests run the same threads.
  add_test(NAME cpu.every_path COMMAND every_cpu_path)
  gpubench_label(program cpu.every_path)
  add_dependencies(program_tests every_cpu_path)
else()
  gpubench_sanitized_test(cpu.every_path every_cpu_path)
endif()
