# What reads run files needs none of the driver.
add_library(lockstep_runs STATIC figures.cpp gate.cpp row.cpp run_file.cpp slowdown.cpp)
target_compile_options(lockstep_runs PRIVATE ${lightly_optimised})
target_link_libraries(lockstep_runs
  PUBLIC lockstep::runtime nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt)

lockstep_add_kernels(lockstep_ceiling_kernels ceiling_kernels.cu)
add_library(lockstep_benches STATIC
  ceilings.cpp driver.cpp repetitions.cpp round.cpp throttling.cpp timed_call.cpp tuner.cpp
  verified_input.cpp)
target_link_libraries(lockstep_benches
  PUBLIC lockstep_oracles lockstep_runs
  PRIVATE lockstep_ceiling_kernels benchmark::benchmark)

if(NOT LOCKSTEP_PROGRAM)
  return()
endif()

find_library(EDLIB edlib REQUIRED)
find_library(PARASAIL parasail REQUIRED)
add_library(lockstep_peers STATIC
  peers/aligners.cpp peers/directives_peers.cpp peers/encoding_peers.cpp
  peers/scan_peers.cpp peers/similarity_peers.cpp)
target_link_libraries(lockstep_peers PUBLIC lockstep_adapters PRIVATE ${EDLIB} ${PARASAIL} ${CMAKE_DL_LIBS})
if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_peers PRIVATE peers/cub_histogram.cu)
endif()

# An optional peer is a module, so that the program starts without it, and no more slowly with it.
# Its file's name is the macro LOCKSTEP_<NAME>.
function(add_peer_module name)
  add_library(lockstep_${name} MODULE peers/${name}.cpp)
  target_link_libraries(lockstep_${name} PRIVATE lockstep::headers ${ARGN})
  _lockstep_load_modules(lockstep_peers lockstep_${name})
  string(TOUPPER LOCKSTEP_${name} macro)
  target_compile_definitions(lockstep_peers PRIVATE ${macro}="$<TARGET_FILE_NAME:lockstep_${name}>")
endfunction()

find_library(RE2 re2)
if(RE2)
  add_peer_module(re2_engine ${RE2})
endif()
find_library(HYPERSCAN hs)
if(HYPERSCAN)
  add_peer_module(hyperscan_engine ${HYPERSCAN})
endif()

# Static pieces of LLVM keep the module small.
set(LOCKSTEP_LLVM /usr/lib/llvm-19 CACHE PATH "Headers and static libraries for the clang peer")
set(clang_libraries clangLex clangBasic LLVMTargetParser LLVMSupport LLVMDemangle)
list(TRANSFORM clang_libraries REPLACE .+ ${LOCKSTEP_LLVM}/lib/lib\\0.a)
if(EXISTS ${LOCKSTEP_LLVM}/lib/libclangLex.a AND EXISTS ${LOCKSTEP_LLVM}/lib/libLLVMSupport.a)
  add_peer_module(clang_scanner ${clang_libraries})
  target_include_directories(lockstep_clang_scanner SYSTEM PRIVATE ${LOCKSTEP_LLVM}/include)
  target_link_options(lockstep_clang_scanner PRIVATE LINKER:--gc-sections,--exclude-libs=ALL)
endif()
