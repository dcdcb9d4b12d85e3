# In a unity build, compiles as one the target's sources in whose paths the pattern's first group
# finds the same word. The others are compiled alone.
function(_lockstep_unity_groups target pattern)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "${pattern}")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()
