# The commands that work on any registry.
add_library(lockstep_harness STATIC
  bench.cpp check.cpp check_report.cpp chosen_card.cpp command_line.cpp failures.cpp file_walk.cpp fuzz.cpp gate.cpp list.cpp pin.cpp
  program.cpp replay.cpp report.cpp run_options.cpp selection.cpp terminal.cpp tune.cpp)
add_library(lockstep::harness ALIAS lockstep_harness)
target_link_libraries(lockstep_harness PUBLIC lockstep_benches PRIVATE lockstep_reports $<BUILD_INTERFACE:CLI11::CLI11> TBB::tbb)
target_compile_options(lockstep_harness PRIVATE ${lightly_optimised})
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

if(NOT LOCKSTEP_PROGRAM)
  return()
endif()

add_library(lockstep_macro_file STATIC macro_file.cpp)
target_link_libraries(lockstep_macro_file
  PUBLIC lockstep::directives
  PRIVATE lockstep_text_file fmt::fmt)

add_library(lockstep_run_commands STATIC
  directive_lines.cpp encoding_lines.cpp mapped_file.cpp mapping.cpp
  run_command_line.cpp run_directives.cpp
  run_encoding.cpp run_scan.cpp run_similarity.cpp run_trace.cpp scan_lines.cpp
  similarity_lines.cpp trace_lines.cpp)
set_source_files_properties(run_command_line.cpp PROPERTIES COMPILE_OPTIONS ${lightly_optimised})
target_link_libraries(lockstep_run_commands
  PUBLIC lockstep_harness
  PRIVATE lockstep::encoding lockstep::scan lockstep::similarity_files lockstep::trace_files
          lockstep_macro_file $<BUILD_INTERFACE:CLI11::CLI11> TBB::tbb)

add_library(lockstep_shipped STATIC shipped_workloads.cpp)
target_compile_options(lockstep_shipped PRIVATE ${lightly_optimised})
target_link_libraries(lockstep_shipped PUBLIC lockstep_peers)

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_run_commands lockstep_shipped)

# The program looks for its corpora relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/lockstep)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpora ${PROJECT_BINARY_DIR}/share/lockstep/corpora SYMBOLIC)
