#pragma once

#include <lockstep/device.hpp>

namespace lockstep::gpu {

// Never loads the emulator.
Memory memory_to_the_emulator(const void* pointer);

}  // namespace lockstep::gpu
