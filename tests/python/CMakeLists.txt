# Python cannot load a sanitized module.
if(GPUBENCH_SANITIZER)
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
add_test(NAME python.package
         COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${package})
set_tests_properties(python.package PROPERTIES FIXTURES_SETUP python_package)

gpubench_program_tests(python module notebook pip)
set_tests_properties(python.module python.notebook PROPERTIES
  FIXTURES_REQUIRED python_package ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${package})
gpubench_label(needy python.notebook)
gpubench_label(full python.pip)
