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
  similarity/device_scorer.cpp similarity/device_sets.cpp similarity/engine.cpp
  similarity/host_bits.cpp similarity/host_cells.cpp similarity/host_scorer.cpp
  similarity/host_worker.cpp similarity/input_checks.cpp similarity/matrix.cpp
  similarity/reference_scorer.cpp similarity/schedule.cpp similarity/scoring.cpp
  similarity/sharing.cpp similarity/sweeper.cpp)
add_library(lockstep::similarity ALIAS lockstep_similarity)
target_link_libraries(lockstep_similarity
  PUBLIC lockstep::runtime
  PRIVATE lockstep_similarity_kernels lockstep_highway fmt::fmt TBB::tbb)

add_library(lockstep_similarity_files STATIC similarity/files.cpp text_file.cpp)
add_library(lockstep::similarity_files ALIAS lockstep_similarity_files)
target_link_libraries(lockstep_similarity_files
  PUBLIC lockstep::similarity
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
