add_library(lockstep_headers INTERFACE)
add_library(lockstep::headers ALIAS lockstep_headers)
target_include_directories(lockstep_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(lockstep_headers INTERFACE cxx_std_20)
# CMake 3.25 does not know that nvcc has C++20. Kernels use constexpr parts of the standard library.
target_compile_options(lockstep_headers INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")

add_subdirectory(runtime)
add_subdirectory(emulator)

lockstep_add_kernels(lockstep_encoding_kernels
  encoding/batch.cu encoding/histogram.cu encoding/survey.cu)
lockstep_add_kernels(lockstep_similarity_kernels
  similarity/sweep_affine.cu similarity/sweep_bits.cu similarity/sweep_linear.cu
  similarity/sweep_local.cu similarity/symbols.cu similarity/top.cu)
lockstep_add_kernels(lockstep_scan_kernels scan/lexer.cu scan/matcher.cu scan/readings.cu)
lockstep_add_kernels(lockstep_trace_kernels
  trace/baselines.cu trace/candidates.cu trace/cells.cu trace/digests.cu trace/drifts.cu
  trace/windows.cu)
lockstep_add_kernels(lockstep_directives_kernels
  directives/conditions.cu directives/lexer.cu directives/nesting.cu)
