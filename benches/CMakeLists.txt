add_library(lockstep_benches STATIC driver.cpp table.cpp verified_input.cpp)
target_link_libraries(lockstep_benches PUBLIC lockstep_oracles PRIVATE benchmark::benchmark)

add_library(lockstep_peers STATIC peers/peers.cpp)
target_link_libraries(lockstep_peers PUBLIC lockstep_adapters)
if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_peers PRIVATE peers/cub_histogram.cu)
endif()
