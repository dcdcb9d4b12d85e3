# Every file that uses Highway must agree on its targets. Vectors of unknown size cannot be members.
add_library(lockstep_highway INTERFACE)
target_link_libraries(lockstep_highway INTERFACE hwy::hwy)
target_compile_definitions(lockstep_highway INTERFACE HWY_WANT_AVX3_DL
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

add_library(lockstep_runtime STATIC
  context.cpp emulator_loader.cpp host_phase.cpp host_vectors.cpp staging_ring.cpp threads.cpp)
add_library(lockstep::runtime ALIAS lockstep_runtime)
target_link_libraries(lockstep_runtime
  PUBLIC lockstep::headers
  PRIVATE fmt::fmt lockstep_highway TBB::tbb ${CMAKE_DL_LIBS})

if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_runtime PRIVATE card.cpp cuda_support.cpp)
  target_compile_definitions(lockstep_runtime PUBLIC LOCKSTEP_WITH_CUDA)
  target_link_libraries(lockstep_runtime PRIVATE CUDA::cudart_static)
else()
  target_sources(lockstep_runtime PRIVATE without_cuda.cpp)
endif()
