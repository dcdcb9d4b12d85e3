target_sources(lockstep_directives PRIVATE
  arithmetic.cpp constants.cpp directives.cpp evaluation.cpp expansion.cpp lexer.cpp scope.cpp
  structure.cpp)
