add_library(lockstep_benches STATIC driver.cpp table.cpp verified_input.cpp)
target_link_libraries(lockstep_benches PUBLIC lockstep_oracles PRIVATE benchmark::benchmark)

find_library(EDLIB edlib REQUIRED)
find_library(PARASAIL parasail REQUIRED)
add_library(lockstep_peers STATIC
  peers/aligners.cpp peers/encoding_peers.cpp peers/similarity_peers.cpp)
target_link_libraries(lockstep_peers PUBLIC lockstep_adapters PRIVATE ${EDLIB} ${PARASAIL})
if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_peers PRIVATE peers/cub_histogram.cu)
endif()
