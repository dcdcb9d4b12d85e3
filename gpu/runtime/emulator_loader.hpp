#pragma once

namespace lockstep::gpu {

// Whether only the emulator can read this memory. Never loads it.
bool is_emulator_memory(const void* pointer);

}  // namespace lockstep::gpu
