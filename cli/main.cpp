#include "cli/run_commands.hpp"

int main(int argc, char** argv) {
  using namespace lockstep::cli;
  return run_program({.workloads = shipped_workloads, .add_commands = add_run_commands}, argc,
                     argv);
}
