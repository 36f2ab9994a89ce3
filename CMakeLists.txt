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
include(cmake/targets.cmake)

# Inside another project there is only liblyra2.
if(NOT PROJECT_IS_TOP_LEVEL)
  foreach(folder core cpu schemes lib)
    add_subdirectory(${folder})
  endforeach()
  return()
endif()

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

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(openssl REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

foreach(folder core input document cpu gpu cuda opencl pebbling schemes ceiling records devices
               measure advice tradeoff study report cli lib cli/help)
  add_subdirectory(${folder})
endforeach()
include(cmake/install.cmake)
include(cmake/packages.cmake)

if(GPUBENCH_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
