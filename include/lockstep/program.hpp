#pragma once

namespace lockstep {

class Registry;

// A main() with every command but `run`, for these workloads. `corpus` is the folder of their cases
// and pins. lockstep_add_workloads writes the call.
int run_program(const Registry& (*workloads)(), const char* corpus, int argc, char** argv);

}  // namespace lockstep
