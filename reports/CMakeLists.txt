add_library(lockstep_reports STATIC
  writers/gate_summary.cpp writers/html.cpp writers/junit.cpp writers/markdown.cpp
  writers/parity.cpp writers/peer_ratios.cpp writers/ratio_bars.cpp writers/shards.cpp
  writers/svg.cpp writers/timing_charts.cpp writers/timings.cpp)
target_compile_options(lockstep_reports PRIVATE ${lightly_optimised})
target_link_libraries(lockstep_reports PUBLIC lockstep_runs PRIVATE fmt::fmt pugixml::pugixml)
