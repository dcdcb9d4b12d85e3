// What the runtime needs of the CUDA toolkit besides gpu::card. without_cuda.cpp is the other
// build.
#pragma once

namespace lockstep::gpu {

// Whether only a card can read this memory. Never loads the driver or creates a context.
bool is_card_memory(const void* pointer);

void push_nvtx_range(const char* name) noexcept;
void pop_nvtx_range() noexcept;

}  // namespace lockstep::gpu
