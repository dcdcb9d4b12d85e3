#include <lockstep/program.hpp>

#include "cli/commands.hpp"

int lockstep::run_program(const Registry& (*workloads)(), const char* corpus, int argc,
                          char** argv) {
  return cli::run_program({workloads, corpus}, argc, argv);
}
