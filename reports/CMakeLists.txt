add_library(lockstep_reports STATIC writers/junit.cpp)
target_link_libraries(lockstep_reports
  PUBLIC lockstep_input_file nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt pugixml::pugixml)
