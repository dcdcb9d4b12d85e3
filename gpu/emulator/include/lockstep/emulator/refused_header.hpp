// Stands behind each of NVIDIA's headers that the emulator lacks. The compiler names the includer.
#error the emulator lacks a header named above: register the workload with CUDA_ONLY in lockstep_add_workloads
