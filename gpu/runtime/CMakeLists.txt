# Every file that uses Highway must agree on its targets. Vectors of unknown size cannot be members.
add_library(lockstep_highway INTERFACE)
target_link_libraries(lockstep_highway INTERFACE hwy::hwy)
target_compile_definitions(lockstep_highway INTERFACE HWY_WANT_AVX3_DL
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Split profiles and run files name the build that they were measured with.
set(build_digest ${CMAKE_CURRENT_BINARY_DIR}/generated/build_digest.hpp)
set(digest_script ${PROJECT_SOURCE_DIR}/cmake/BuildDigest.cmake)
set(folders gpu include workloads)
list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.[ch][pu]*")
file(GLOB_RECURSE library_sources ${folders})
set(toolchain ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} $<CONFIG>
  ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_ARCHITECTURES})
add_custom_command(OUTPUT ${build_digest}
  COMMAND ${CMAKE_COMMAND} "-DTOOLCHAIN=${toolchain}" "-DSOURCES=${library_sources}"
          -DOUTPUT=${build_digest} -P ${digest_script}
  DEPENDS ${library_sources} ${digest_script}
  VERBATIM)

add_library(lockstep_runtime STATIC
  context.cpp emulator_loader.cpp host_vectors.cpp input_file.cpp json_file.cpp
  machine.cpp phases.cpp size_limit.cpp staging_ring.cpp threads.cpp ${build_digest}
  ../placement/card_learner.cpp ../placement/learner.cpp ../placement/placer.cpp
  ../placement/profile.cpp)
target_include_directories(lockstep_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# Every edit changes the digest.
set_source_files_properties(machine.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lockstep::runtime ALIAS lockstep_runtime)
target_link_libraries(lockstep_runtime
  PUBLIC lockstep::headers
  PRIVATE fmt::fmt lockstep_highway nlohmann_json::nlohmann_json TBB::tbb ${CMAKE_DL_LIBS})
set_target_properties(lockstep_runtime PROPERTIES
  LOCKSTEP_WITH_CUDA ${LOCKSTEP_WITH_CUDA} EXPORT_PROPERTIES LOCKSTEP_WITH_CUDA)

if(LOCKSTEP_WITH_CUDA)
  target_sources(lockstep_runtime PRIVATE card.cpp cuda_support.cpp)
  target_compile_definitions(lockstep_runtime PUBLIC LOCKSTEP_WITH_CUDA)
  target_link_libraries(lockstep_runtime PRIVATE CUDA::cudart_static)
else()
  target_sources(lockstep_runtime PRIVATE without_cuda.cpp)
endif()
