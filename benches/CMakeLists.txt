# What reads run files needs none of the driver.
add_library(lockstep_runs STATIC figures.cpp gate.cpp row.cpp run_file.cpp slowdown.cpp)
target_link_libraries(lockstep_runs
  PUBLIC lockstep::runtime nlohmann_json::nlohmann_json
  PRIVATE Boost::headers fmt::fmt)

lockstep_add_kernels(lockstep_ceiling_kernels ceiling_kernels.cu)
add_library(lockstep_benches STATIC
  ceilings.cpp driver.cpp repetitions.cpp round.cpp throttling.cpp timed_call.cpp tuner.cpp
  verified_input.cpp)
target_link_libraries(lockstep_benches
  PUBLIC lockstep_oracles lockstep_runs
  PRIVATE lockstep_ceiling_kernels benchmark::benchmark)

find_library(EDLIB edlib REQUIRED)
find_library(PARASAIL parasail REQUIRED)
add_library(lockstep_peers STATIC
  peers/aligners.cpp peers/encoding_peers.cpp peers/similarity_peers.cpp)
target_link_libraries(lockstep_peers PUBLIC lockstep_adapters PRIVATE ${EDLIB} ${PARASAIL})
if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_peers PRIVATE peers/cub_histogram.cu)
endif()
