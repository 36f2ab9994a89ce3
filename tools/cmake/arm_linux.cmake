# A toolchain file: Clang for Arm, against Debian's cross libraries, with QEMU to run the tests.
# ARM_TARGET is aarch64-linux-gnu or arm-linux-gnueabihf.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARM_TARGET)
set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ARM_TARGET}")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L /usr/${ARM_TARGET})

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_C_COMPILER_TARGET ${ARM_TARGET})
set(CMAKE_CXX_COMPILER_TARGET ${ARM_TARGET})
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm")
  # The instructions that Android's armeabi-v7a uses.
  set(CMAKE_CXX_FLAGS_INIT "-march=armv7-a -mthumb -mfpu=neon")
endif()
