#include "gpu/emulator/regions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace lockstep::emulator {
namespace {

constexpr std::size_t max_static_shared_bytes = std::size_t{48} * 1024;

const char* name(gpu::Memory memory) {
  constexpr std::array names{"pageable memory", "a pinned allocation", "a managed allocation",
                             "a device allocation"};
  return names.at(static_cast<std::size_t>(memory));
}

}  // namespace

const char* name(AccessKind kind) {
  constexpr std::array names{"access", "read", "write", "volatile read",
                             "atomic or volatile write"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string Region::describe(const void* address) const {
  return fmt::format("offset {} of {} ({} bytes)", static_cast<std::ptrdiff_t>(offset_of(address)),
                     name, bytes.size());
}

Region* Regions::search(const Thread& thread, const void* address, std::size_t bytes,
                        AccessKind kind) {
  const bool reads = kind == AccessKind::read || kind == AccessKind::strong_read;
  if (reads && launch_->holds_argument(address)) {
    return nullptr;
  }
  for (Region& region : regions_) {
    if (holds(&region, address, bytes)) {
      return &region;
    }
  }
  if (bytes == 1 && launch_->module().is_guard(address)) {
    return nullptr;
  }
  Region* region = add_region_near(thread, address);
  if (holds(region, address, bytes)) {
    return region;
  }
  const bool in_module = launch_->module().holds(address);
  if (region == nullptr && in_module && reads) {
    return nullptr;
  }
  std::string place = "host memory or another thread's stack";
  if (region != nullptr) {
    place = region->describe(address);
  } else if (in_module) {
    place = "a constant";
  } else if (heap_->memory_of(address) != gpu::Memory::pageable) {
    place = "memory that is freed or was never allocated";
  } else if (reinterpret_cast<std::uintptr_t>(address) < page_bytes) {
    place = "a null pointer";
  }
  throw Fault{&thread, fmt::format("out of bounds: {}-byte {} at {}", bytes, name(kind), place)};
}

Region* Regions::add_region_near(const Thread& thread, const void* address) {
  if (const Allocation* allocation = heap_->near(address)) {
    return &regions_.emplace_back(Region{name(allocation->memory), allocation->bytes});
  }
  const KernelModule& module = launch_->module();
  if (const Variable global = module.global_at(address); !global.bytes.empty()) {
    return &regions_.emplace_back(Region{fmt::format("`{}`", global.name), global.bytes});
  }
  const Variable shared = module.shared_near(address);
  if (shared.bytes.empty()) {
    return nullptr;
  }
  Region region{fmt::format("shared `{}`", shared.name), shared.bytes};
  const std::size_t dynamic_bytes = launch_->shape().shared_bytes;
  if (shared.bytes.data() == module.dynamic_shared()) {
    region = {"dynamic shared memory", shared.bytes.first(dynamic_bytes)};
  } else if (holds(&region, address, 1) && std::ranges::none_of(regions_, [&](const Region& known) {
               return known.bytes.data() == shared.bytes.data();
             })) {
    static_shared_bytes_ += shared.bytes.size();
  }
  if (static_shared_bytes_ > std::min(max_static_shared_bytes, max_shared_bytes - dynamic_bytes)) {
    throw Fault{&thread,
                fmt::format("a card refuses {} bytes of static and {} of dynamic shared memory",
                            static_shared_bytes_, dynamic_bytes)};
  }
  region.copies.resize(resident_blocks_);
  return &regions_.emplace_back(std::move(region));
}

void Regions::swap_in(Region& region, const Block& block) {
  if (region.occupant != nullptr) {
    region.copies[region.occupant->slot].parked.assign(region.bytes.begin(), region.bytes.end());
  }
  const std::vector<std::byte>& parked = region.copies[block.slot].parked;
  if (parked.empty()) {
    std::ranges::fill(region.bytes, std::byte{poison});
  } else {
    std::ranges::copy(parked, region.bytes.begin());
  }
  region.occupant = &block;
}

void Regions::retire(const Block& block) {
  for (Region& region : regions_) {
    if (region.is_shared()) {
      region.copies[block.slot].parked.clear();
      if (region.occupant == &block) {
        region.occupant = nullptr;
      }
    }
  }
}

}  // namespace lockstep::emulator
