#include "gpu/similarity/cell_lane.cuh"

LOCKSTEP_EXPORT_KERNELS(lockstep::similarity::SweepKernels<lockstep::similarity::Mode::affine>,
                        similarity::launch_cell_sweep<similarity::Mode::affine>)
