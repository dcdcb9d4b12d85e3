add_library(lockstep_emulator SHARED
  calls.cpp collectives.cpp device.cpp grid.cpp heap.cpp kernel_module.cpp launch.cpp ordering.cpp
  arithmetic.cpp race_checker.cpp regions.cpp special_functions.cpp synchronizer.cpp)
add_library(lockstep::emulator ALIAS lockstep_emulator)
set(headers
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/lockstep-emulator>)
target_include_directories(lockstep_emulator PUBLIC ${headers})
target_link_libraries(lockstep_emulator PRIVATE lockstep::headers Boost::context fmt::fmt)
set_target_properties(lockstep_emulator PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LOCKSTEP_EMULATED ON)

# How a .cu file is compiled for the emulator.
add_library(lockstep_emulator_dialect INTERFACE)
add_library(lockstep::emulator_dialect ALIAS lockstep_emulator_dialect)
target_include_directories(lockstep_emulator_dialect INTERFACE ${headers})
set(gcc_options
  --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0
  -fno-extern-tls-init -Wno-tsan)
set(clang_options
  "SHELL:-mllvm -tsan-distinguish-volatile=1" "SHELL:-mllvm -tsan-instrument-func-entry-exit=0"
  # A hook also puts the block's own shared memory in place, so `x += 1` needs one before its read.
  "SHELL:-mllvm -tsan-instrument-read-before-write=1"
  -fno-vectorize -fno-slp-vectorize -Wno-undefined-internal)
target_compile_options(lockstep_emulator_dialect INTERFACE
  "SHELL:-include cuda_runtime.h"  # as nvcc does
  -fsanitize=thread,alignment
  # Copies expanded in line would pass the hooks by.
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE
  -fno-strict-aliasing -fstack-clash-protection -fno-plt -Wno-unknown-pragmas
  "$<IF:$<CXX_COMPILER_ID:GNU>,${gcc_options},${clang_options}>")

# What a module is linked with.
add_library(lockstep_emulator_module STATIC module/c_library.cpp module/entry.cpp module/hooks.cpp)
add_library(lockstep::emulator_module ALIAS lockstep_emulator_module)
target_link_libraries(lockstep_emulator_module PUBLIC lockstep::emulator lockstep::headers)
target_compile_options(lockstep_emulator_module PRIVATE -fno-plt)
target_link_options(lockstep_emulator_module INTERFACE
  "$<BUILD_INTERFACE:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module/exports.map>"
  "$<INSTALL_INTERFACE:LINKER:--version-script=$<INSTALL_PREFIX>/lib/lockstep/exports.map>"
  "LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset")
set_target_properties(lockstep_emulator_module PROPERTIES LOCKSTEP_EMULATED ON UNITY_BUILD OFF)
if(LOCKSTEP_FUZZ)
  # The program has the libraries for these.
  target_compile_options(lockstep_emulator_dialect INTERFACE
    -fsanitize=undefined -fno-sanitize=vptr,function,null,object-size
    -fsanitize-coverage=inline-8bit-counters,pc-table)
else()
  target_link_options(lockstep_emulator_module INTERFACE "LINKER:--no-undefined")
endif()
