// What the emulator lacks fails the build by name, and says what to do.
#pragma once

#define LOCKSTEP_USE_THE_CARD "register the workload with CUDA_ONLY in lockstep_add_workloads"
#define LOCKSTEP_LACKS(what) "the emulator has no " what ": " LOCKSTEP_USE_THE_CARD

// Only a call that is compiled to code fails, so a header's unused helpers do no harm.
#define LOCKSTEP_REFUSED(why) __attribute__((error(why)))
