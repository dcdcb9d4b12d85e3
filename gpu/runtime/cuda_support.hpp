// What the runtime needs of the CUDA toolkit besides gpu::card. without_cuda.cpp is the other
// build.
#pragma once

#include <lockstep/device.hpp>

namespace lockstep::gpu {

// These two never load the driver or create a context.
Memory memory_to_a_card(const void* pointer);
bool is_card_open(int ordinal);

void push_nvtx_range(const char* name) noexcept;
void pop_nvtx_range() noexcept;

}  // namespace lockstep::gpu
