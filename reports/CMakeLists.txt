add_library(lockstep_reports STATIC
  writers/gate_summary.cpp writers/html.cpp writers/junit.cpp writers/markdown.cpp
  writers/parity.cpp writers/shards.cpp
  writers/svg.cpp writers/timing_charts.cpp writers/timings.cpp)
target_link_libraries(lockstep_reports PUBLIC lockstep_runs PRIVATE fmt::fmt pugixml::pugixml)
