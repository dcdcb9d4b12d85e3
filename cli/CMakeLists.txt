# The commands that work on any registry.
add_library(lockstep_commands STATIC
  bench.cpp check.cpp check_report.cpp file_walk.cpp list.cpp pin.cpp selection.cpp
  terminal.cpp)
target_link_libraries(lockstep_commands PUBLIC lockstep_benches)

add_library(lockstep_shipped STATIC shipped_workloads.cpp)
target_link_libraries(lockstep_shipped PUBLIC lockstep_peers)

add_executable(lockstep
  encoding_lines.cpp main.cpp run_encoding.cpp run_similarity.cpp similarity_lines.cpp)
target_link_libraries(lockstep PRIVATE lockstep_commands lockstep_shipped CLI11::CLI11 TBB::tbb)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

# The program looks for its corpora relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/lockstep)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpora ${PROJECT_BINARY_DIR}/share/lockstep/corpora SYMBOLIC)
