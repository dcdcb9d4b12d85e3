add_library(lockstep_encoding STATIC
  ${PROJECT_SOURCE_DIR}/reference/encoding/encoding.cpp
  encoding/detector.cpp encoding/device_engine.cpp encoding/encoding.cpp encoding/host_engine.cpp
  encoding/host_survey.cpp encoding/names.cpp)
add_library(lockstep::encoding ALIAS lockstep_encoding)
target_link_libraries(lockstep_encoding
  PUBLIC lockstep::runtime
  PRIVATE lockstep_encoding_kernels lockstep_highway fmt::fmt)
# GCC would clear each file's few hundred bytes of counters with `rep stos`, which is slow to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(encoding/host_survey.cpp PROPERTIES
    COMPILE_OPTIONS -mstringop-strategy=libcall)
endif()

add_library(lockstep_similarity STATIC
  ${PROJECT_SOURCE_DIR}/reference/similarity/similarity.cpp
  similarity/device_scorer.cpp similarity/device_sections.cpp similarity/device_sets.cpp
  similarity/engine.cpp
  similarity/host_bits.cpp similarity/host_cells.cpp similarity/host_scorer.cpp similarity/host_top.cpp
  similarity/host_worker.cpp similarity/input_checks.cpp similarity/matrix.cpp
  similarity/reference_scorer.cpp similarity/schedule.cpp similarity/scoring.cpp
  similarity/sharing.cpp similarity/sweeper.cpp)
add_library(lockstep::similarity ALIAS lockstep_similarity)
target_link_libraries(lockstep_similarity
  PUBLIC lockstep::runtime
  PRIVATE lockstep_similarity_kernels lockstep_highway fmt::fmt TBB::tbb)

add_library(lockstep_text_file STATIC text_file.cpp)
target_link_libraries(lockstep_text_file PUBLIC ZLIB::ZLIB PRIVATE lockstep::runtime fmt::fmt)

add_library(lockstep_similarity_files STATIC similarity/files.cpp)
add_library(lockstep::similarity_files ALIAS lockstep_similarity_files)
target_link_libraries(lockstep_similarity_files
  PUBLIC lockstep::similarity
  PRIVATE lockstep_text_file fmt::fmt nlohmann_json::nlohmann_json)

set(scan_reference atoms.cpp lexer.cpp magnitude.cpp matcher.cpp spectrum.cpp timestamps.cpp
  typed_tokens.cpp)
list(TRANSFORM scan_reference PREPEND ${PROJECT_SOURCE_DIR}/reference/scan/)
add_library(lockstep_scan STATIC ${scan_reference}
  scan/backtracker.cpp scan/byte_matcher.cpp scan/call.cpp scan/clues.cpp
  scan/compiled.cpp scan/device_engine.cpp
  scan/distances.cpp scan/host_lexer.cpp scan/host_listing.cpp scan/host_matcher.cpp
  scan/host_readings.cpp scan/host_screen.cpp scan/host_search.cpp scan/packed_automaton.cpp
  scan/parse.cpp scan/parse_atom.cpp scan/parse_byte_pattern.cpp scan/pattern_text.cpp
  scan/program.cpp scan/scan.cpp scan/scanner.cpp scan/signs.cpp scan/sketch.cpp scan/source.cpp
  scan/tables.cpp scan/test_builder.cpp scan/text_source.cpp scan/token_facts.cpp
  scan/token_store.cpp scan/tokens.cpp)
add_library(lockstep::scan ALIAS lockstep_scan)
target_link_libraries(lockstep_scan
  PUBLIC lockstep::runtime
  PRIVATE lockstep_scan_kernels lockstep_highway $<BUILD_INTERFACE:Boost::headers> fmt::fmt TBB::tbb)

set(trace_reference cells.cpp digests.cpp episodes.cpp)
list(TRANSFORM trace_reference PREPEND ${PROJECT_SOURCE_DIR}/reference/trace/)
add_library(lockstep_trace STATIC ${trace_reference}
  trace/chain.cpp trace/device_engine.cpp trace/episodes.cpp trace/hasher.cpp trace/host_engine.cpp
  trace/host_hashes.cpp trace/host_windows.cpp trace/intake.cpp trace/names.cpp trace/peer_forms.cpp
  trace/pipeline.cpp trace/plan.cpp)
add_library(lockstep::trace ALIAS lockstep_trace)
target_link_libraries(lockstep_trace
  PUBLIC lockstep::runtime
  PRIVATE lockstep_trace_kernels lockstep_highway fmt::fmt nlohmann_json::nlohmann_json
          OpenSSL::Crypto TBB::tbb)

set(directives_reference arithmetic.cpp constants.cpp directives.cpp evaluation.cpp expansion.cpp
  lexer.cpp scope.cpp structure.cpp)
list(TRANSFORM directives_reference PREPEND ${PROJECT_SOURCE_DIR}/reference/directives/)
add_library(lockstep_directives STATIC ${directives_reference}
  directives/device_engine.cpp directives/directives.cpp directives/host_engine.cpp
  directives/host_groups.cpp directives/host_lexer.cpp directives/host_stops.cpp directives/macro_table.cpp
  directives/names.cpp)
add_library(lockstep::directives ALIAS lockstep_directives)
target_link_libraries(lockstep_directives
  PUBLIC lockstep::runtime
  PRIVATE lockstep_directives_kernels lockstep_highway $<BUILD_INTERFACE:Boost::headers> fmt::fmt TBB::tbb)

# References are compiled apart from the engines. So are the files that Highway includes again for each
# vector width, and parsers whose short names would clash.
foreach(workload directives encoding scan similarity trace)
  _lockstep_unity_groups(lockstep_${workload} "^(${workload})/")
endforeach()
set_source_files_properties(
  directives/host_stops.cpp encoding/host_survey.cpp scan/host_listing.cpp scan/host_readings.cpp
  scan/host_screen.cpp scan/host_search.cpp scan/parse_atom.cpp scan/parse_byte_pattern.cpp
  similarity/host_bits.cpp similarity/host_cells.cpp trace/host_hashes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT LOCKSTEP_PROGRAM)
  return()
endif()

find_package(date REQUIRED)
# libcsv is under the LGPL, so only its shared library will do.
find_library(CSV_LIBRARY libcsv${CMAKE_SHARED_LIBRARY_SUFFIX} REQUIRED)
add_library(lockstep_trace_files STATIC
  trace/csv_fields.cpp trace/files.cpp trace/iso_time.cpp trace/json_cutter.cpp
  trace/json_pieces.cpp trace/line_reader.cpp trace/read_csv.cpp trace/read_spans.cpp
  trace/read_table.cpp trace/readers.cpp trace/spacing.cpp trace/text_blocks.cpp)
add_library(lockstep::trace_files ALIAS lockstep_trace_files)
target_link_libraries(lockstep_trace_files
  PUBLIC lockstep::trace
  PRIVATE lockstep_text_file ${CSV_LIBRARY} $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:date::date> fmt::fmt
          nlohmann_json::nlohmann_json TBB::tbb)
