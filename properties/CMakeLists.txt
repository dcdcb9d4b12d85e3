find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED)

lockstep_add_kernels(lockstep_test_kernels
  kernels/approximations.cu kernels/idioms.cu
  kernels/faulty.cu kernels/hashes.cu kernels/probes.cu kernels/sound.cu)

lockstep_add_kernels(lockstep_wrong_kernels wrong/kernels.cu)
add_executable(lockstep_wrong wrong/main.cpp)
target_link_libraries(lockstep_wrong PRIVATE lockstep_harness lockstep_wrong_kernels)
target_compile_options(lockstep_wrong PRIVATE ${lightly_optimised})

# For scripts/gate-rates.
add_executable(lockstep_slowed benches/slowed.cpp)
target_link_libraries(lockstep_slowed PRIVATE lockstep_harness lockstep_adapters)

# For the tables of real files in docs/performance.md.
add_executable(lockstep_time_files benches/time_files.cpp)
target_link_libraries(lockstep_time_files PRIVATE lockstep_harness lockstep_macro_file lockstep::scan)
target_compile_options(lockstep_time_files PRIVATE ${lightly_optimised})

add_executable(lockstep_tests
  benches/bench_test.cpp
  benches/gate_test.cpp
  cli/device_test.cpp
  cli/failures_test.cpp
  cli/harness_commands_test.cpp
  cli/interruptions_test.cpp
  cli/reader_limits_test.cpp
  cli/run_directives_test.cpp
  cli/run_encoding_test.cpp
  cli/run_scan_test.cpp
  cli/run_similarity_test.cpp
  cli/run_trace_test.cpp
  cli/slurm_recipe_test.cpp
  directives/compilers_test.cpp
  directives/library_test.cpp
  directives/rules_test.cpp
  directives/stretches_test.cpp
  docs_test.cpp
  encoding/library_test.cpp
  encoding/rules_test.cpp
  gpu/approximations_test.cpp
  gpu/emulator_test.cpp
  gpu/faulty_kernels_test.cpp
  gpu/idioms_test.cpp
  gpu/intrinsics_test.cpp
  gpu/refusals_test.cpp
  gpu/runtime_test.cpp
  gpu/sound_kernels_test.cpp
  oracles/harness_test.cpp
  oracles/parity_test.cpp
  oracles/reals_test.cpp
  oracles/shipped_test.cpp
  oracles/tolerance_test.cpp
  placement/learner_test.cpp
  placement/placer_test.cpp
  placement/tune_test.cpp
  reports/report_test.cpp
  reports/shards_test.cpp
  scan/library_test.cpp
  scan/rules_test.cpp
  scan/shortcuts_test.cpp
  scan/skipping_test.cpp
  similarity/laws_test.cpp
  similarity/library_test.cpp
  similarity/oracles_test.cpp
  trace/host_test.cpp
  trace/large_input_test.cpp
  trace/library_test.cpp
  trace/long_files_test.cpp
  trace/published_test.cpp
  wrong/caught_test.cpp)
_lockstep_unity_groups(lockstep_tests "^([a-z]+)/")
target_link_libraries(lockstep_tests PRIVATE
  lockstep_harness lockstep_shipped lockstep_test_kernels GTest::gmock_main
  pugixml::pugixml rapidcheck)
target_compile_definitions(lockstep_tests PRIVATE
  LOCKSTEP_PROGRAM_FOLDER="$<TARGET_FILE_DIR:lockstep>")
add_dependencies(lockstep_tests lockstep lockstep_slowed lockstep_time_files lockstep_wrong)
# The tests spend their time in the libraries, and the optimiser would spend minutes on them.
target_compile_options(lockstep_tests PRIVATE -O0)

find_package(ICU REQUIRED COMPONENTS uc)
add_executable(lockstep_unicode_table scan/unicode_table.cpp)
target_link_libraries(lockstep_unicode_table PRIVATE lockstep::headers fmt::fmt ICU::uc)
add_test(NAME UnicodeTable.IsWhatIcuGives WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND bash -c "table=$(\"$0\") && cmp - reference/scan/unicode.hpp <<<\"$table\""
          $<TARGET_FILE:lockstep_unicode_table>)
set_tests_properties(UnicodeTable.IsWhatIcuGives PROPERTIES SKIP_RETURN_CODE 77)

include(GoogleTest)
gtest_discover_tests(lockstep_tests
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
