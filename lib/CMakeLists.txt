add_library(lyra2 SHARED login.cpp lyra2.cpp params.cpp traces.cpp)
add_library(lyra2::lyra2 ALIAS lyra2)
gpubench_warnings(lyra2)
gpubench_shareable(lyra2)
target_include_directories(lyra2 PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(lyra2 PRIVATE LYRA2_VERSION_TEXT="${PROJECT_VERSION}")
# Inlining across these files would move secrets into frames that traces.cpp does not wipe.
set_target_properties(lyra2 PROPERTIES UNITY_BUILD OFF)
target_link_libraries(lyra2 PRIVATE gpubench_lyra2_fast)

# -z now: binding a symbol lazily would save the vector registers on the stack in mid-hash.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/lyra2.map)
target_link_options(lyra2 PRIVATE LINKER:--version-script=${exports} LINKER:-z,now LINKER:-z,relro
                                  LINKER:--as-needed)
# The soname changes only if lyra2.h breaks, whatever the project's version does.
set_target_properties(lyra2 PROPERTIES SOVERSION 1 VERSION 1.1.0 LINK_DEPENDS ${exports})
