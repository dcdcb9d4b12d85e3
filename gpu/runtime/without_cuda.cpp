#include <lockstep/device.hpp>

#include "gpu/runtime/cuda_support.hpp"

namespace lockstep::gpu {
namespace {

constexpr const char* reason = "this program was built without nvcc";

}  // namespace

int card_count() { throw Unavailable(reason); }
Device& card(int /*ordinal*/) { throw Unavailable(reason); }

Memory memory_to_a_card(const void* /*pointer*/) { return Memory::pageable; }
bool is_card_open(int /*ordinal*/) { return false; }
void push_nvtx_range(const char* /*name*/) noexcept {}
void pop_nvtx_range() noexcept {}

}  // namespace lockstep::gpu
