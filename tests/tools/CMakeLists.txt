gpubench_test(tools SOURCES tools_test.cpp LIBRARIES gpubench_commands)

add_library(test_phs MODULE test_phs.cpp)
gpubench_warnings(test_phs)
target_compile_definitions(test_phs PRIVATE PROGRAM="$<TARGET_FILE:lyra2-gpubench>")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(environment
  PYTHONDONTWRITEBYTECODE=1
  XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
  PROGRAM=$<TARGET_FILE:lyra2-gpubench>
  TEST_PHS=$<TARGET_FILE:test_phs>)
foreach(name bad_input commands run schemes other_code gpu_check)
  add_test(NAME tools.${name} COMMAND Python3::Interpreter -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tools.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
