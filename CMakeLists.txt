# Asking for 3.25 makes CMake 3.25's FindCUDAToolkit fail on CUDA 13, which has no nvToolsExt.
cmake_minimum_required(VERSION 3.22)
project(lyra2-gpubench LANGUAGES CXX)
# Given to project(), it would also become the version of a parent project that has none.
set(PROJECT_VERSION 0.1.0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Threads REQUIRED)
include(tools/cmake/targets.cmake)
set(library_folders core cpu schemes lib)

# Inside another project there is only liblyra2.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(GPUBENCH_LIBRARY_ONLY ON)
  foreach(folder IN LISTS library_folders)
    add_subdirectory(${folder})
  endforeach()
  return()
endif()

option(GPUBENCH_LIBRARY_ONLY "Build just liblyra2, which needs no other library" ${CMAKE_CROSSCOMPILING})
option(GPUBENCH_CUDA "Build the CUDA back end if the toolkit's headers are found" ON)
option(GPUBENCH_TESTS "Build the tests and the benchmark" ON)
option(GPUBENCH_WERROR "Treat warnings as errors" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The build types of the presets `sanitize` and `races`.
string(REGEX MATCH "^(Sanitize|Races)$" GPUBENCH_SANITIZER "${CMAKE_BUILD_TYPE}")

if(GPUBENCH_LIBRARY_ONLY)
  foreach(folder IN LISTS library_folders)
    add_subdirectory(${folder})
  endforeach()
  include(tools/cmake/install_library.cmake)
  if(GPUBENCH_TESTS)
    enable_language(C)
    enable_testing()
    add_subdirectory(tests/lib)
  endif()
  return()
endif()

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(openssl REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

foreach(folder core formats/input formats/document cpu gpu cuda opencl schemes/pebbling schemes
               measure/ceiling measure/records measure/devices measure commands/advice
               commands/tradeoff commands/study commands/report commands cli lib cli/help)
  add_subdirectory(${folder})
endforeach()
include(tools/cmake/install.cmake)
include(tools/cmake/packages.cmake)

if(SKBUILD)
  add_subdirectory(python)
elseif(GPUBENCH_TESTS)
  # The system's Python comes first, since that is the one which its packages' modules are for.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
  if(NOT GPUBENCH_SANITIZER)
    add_subdirectory(python)
  endif()
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
endif()
