add_library(lockstep_oracles STATIC
  attempt.cpp backends.cpp case_runner.cpp cases.cpp checker.cpp compare.cpp digest.cpp
  guarded_device.cpp guards.cpp json.cpp json_text.cpp mutate.cpp parity.cpp pins.cpp registry.cpp
  json_reals.cpp reals.cpp stage_sample.cpp
  saved_failure.cpp shrink.cpp whole_file.cpp worker.cpp)
target_compile_options(lockstep_oracles PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(lockstep_oracles
  PUBLIC lockstep::runtime fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::Crypto TBB::tbb)

# What an adapter's header needs in each of its builds.
add_library(lockstep_adapter INTERFACE)
add_library(lockstep::adapter ALIAS lockstep_adapter)
target_link_libraries(lockstep_adapter
  INTERFACE lockstep::headers nlohmann_json::nlohmann_json)

if(NOT LOCKSTEP_PROGRAM)
  return()
endif()

add_library(lockstep_adapters STATIC
  workloads/directives.cpp workloads/directives_generator.cpp workloads/directives_grammar.cpp
  workloads/directives_hostile_source.cpp workloads/directives_json.cpp
  workloads/directives_routes.cpp workloads/directives_shapes.cpp
  workloads/directives_typical_headers.cpp
  workloads/encoding.cpp workloads/encoding_generator.cpp workloads/encoding_routes.cpp
  workloads/encoding_shapes.cpp workloads/sample_text.cpp workloads/scan.cpp
  workloads/scan_patterns.cpp workloads/scan_routes.cpp workloads/scan_shapes.cpp
  workloads/scan_texts.cpp workloads/similarity.cpp
  workloads/similarity_generator.cpp workloads/similarity_json.cpp workloads/similarity_routes.cpp
  workloads/similarity_shapes.cpp workloads/trace.cpp workloads/trace_generator.cpp
  workloads/trace_json.cpp workloads/trace_routes.cpp workloads/trace_shapes.cpp)
_lockstep_unity_groups(lockstep_adapters "^workloads/([a-z]+)")
target_compile_options(lockstep_adapters PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(lockstep_adapters
  PUBLIC lockstep_oracles lockstep::directives lockstep::encoding lockstep::scan
         lockstep::similarity_files lockstep::trace_files)
