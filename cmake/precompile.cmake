# Parsing the standard library and GoogleTest is a third of a cold build, so targets share
# precompiled headers: one for each level of optimisation, with and without GoogleTest.

# A compiler cache does better, and cannot look into a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
  return()
endif()
# CMake keeps one suffix for the headers of all languages, and GCC's is not Clang's.
if(CMAKE_C_COMPILER_ID AND NOT CMAKE_C_COMPILER_ID STREQUAL CMAKE_CXX_COMPILER_ID)
  return()
endif()

function(gpubench_header_target name level with_gtest)
  set(source ${PROJECT_BINARY_DIR}/precompiled.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE ${level})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory>
    <optional> <set> <span> <sstream> <string> <variant> <vector> <fmt/core.h>)
  if(with_gtest)
    target_link_libraries(${name} PRIVATE GTest::gmock)
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h>)
  endif()
endfunction()

function(gpubench_precompile_target target)
  foreach(property TYPE SOURCES COMPILE_OPTIONS LINK_LIBRARIES POSITION_INDEPENDENT_CODE)
    get_target_property(${property} ${target} ${property})
  endforeach()
  # A header serves only code with its own flags. All that links one of our libraries has libfmt's.
  if(NOT TYPE MATCHES "STATIC|EXECUTABLE" OR POSITION_INDEPENDENT_CODE OR NOT SOURCES MATCHES "\\.cpp"
     OR NOT LINK_LIBRARIES MATCHES "gpubench_|fmt::|GTest::" OR COMPILE_OPTIONS MATCHES "(^|;)-[fm]")
    return()
  endif()
  list(FILTER COMPILE_OPTIONS INCLUDE REGEX "^-O")
  list(POP_BACK COMPILE_OPTIONS level)
  string(REGEX MATCH "GTest" with_gtest "${LINK_LIBRARIES}")
  set(header precompiled${level}${with_gtest})
  if(NOT TARGET ${header})
    gpubench_header_target(${header} "${level}" "${with_gtest}")
  endif()
  target_precompile_headers(${target} REUSE_FROM ${header})
  target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)

  get_target_property(folder ${target} SOURCE_DIR)
  foreach(source IN LISTS SOURCES)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_source_file_property(own ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(own)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

function(gpubench_precompile_below folder)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    get_directory_property(targets DIRECTORY ${child} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      gpubench_precompile_target(${target})
    endforeach()
    gpubench_precompile_below(${child})
  endforeach()
endfunction()

if(GPUBENCH_TESTS)
  find_package(GTest REQUIRED)
endif()
gpubench_precompile_below(${PROJECT_SOURCE_DIR})
