#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return lockstep::cli::run_program(lockstep::cli::shipped_workloads, argc, argv);
}
