# Each target is compiled as one file, since parsing the same headers again is most of a build.
# -DCMAKE_UNITY_BUILD=OFF makes small changes quicker to compile.
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

function(gpubench_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion
                                           $<$<BOOL:${GPUBENCH_WERROR}>:-Werror>)
  # GCC 12 sees impossible overlaps inside std::string (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# For code that goes into liblyra2 or the Python module. Hidden symbols are called directly, as in an
# executable, so the program loses no speed by linking these objects.
function(gpubench_shareable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A parent project's build type must not slow the hash: its parameters were tuned at this speed.
  if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -O2)
  endif()
endfunction()

function(gpubench_library name)
  add_library(gpubench_${name} STATIC ${ARGN})
  target_include_directories(gpubench_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  gpubench_warnings(gpubench_${name})
  gpubench_shareable(gpubench_${name})
endfunction()

# The library of this folder and those below it that have no CMakeLists.txt of their own, but for the
# files after EXCEPT.
function(gpubench_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  file(GLOB others RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(other IN LISTS others)
    cmake_path(GET other PARENT_PATH folder)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  gpubench_library(${name} ${sources})
  target_link_libraries(gpubench_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Gives gpubench_<name> the function `std::string_view gpubench::<name>::embedded_file(file name)`.
function(gpubench_embed name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  list(JOIN paths "," joined)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}_embedded.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAMESPACE=gpubench::${name} -DFILES=${joined} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake
    DEPENDS ${paths} ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake
    VERBATIM)
  target_sources(gpubench_${name} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Adds the sources to a target, compiled once for each instruction set that cpu/loops.hpp chooses from.
function(gpubench_loops target)
  set(sets portable)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND sets sse2 avx2 avx512)
  endif()
  set(avx2_flags -mavx2)
  # They differ from AVX2's in one rotation, and instrumenting them is slow.
  set(avx512_flags -mavx512f -mavx512vl $<$<BOOL:${GPUBENCH_SANITIZER}>:-fno-sanitize=all>)
  foreach(set IN LISTS sets)
    add_library(${target}_${set} OBJECT ${ARGN})
    gpubench_warnings(${target}_${set})
    gpubench_shareable(${target}_${set})
    set_target_properties(${target}_${set} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(${target}_${set} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target}_${set} PRIVATE ${${set}_flags})
    target_compile_definitions(${target}_${set} PRIVATE GPUBENCH_ISA_HEADER="cpu/isa/${set}.hpp")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${set}>)
  endforeach()
endfunction()
