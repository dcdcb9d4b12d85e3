#include "gpu/similarity/cell_lane.cuh"

LOCKSTEP_EXPORT_KERNELS(lockstep::similarity::SweepKernels<lockstep::similarity::Mode::linear>,
                        similarity::launch_cell_sweep<similarity::Mode::linear>)
