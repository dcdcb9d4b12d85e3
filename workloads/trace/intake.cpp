#include "workloads/trace/intake.hpp"

#include <fmt/core.h>

#include <atomic>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/transfers.hpp"
#include "workloads/trace/device_engine.hpp"
#include "workloads/trace/host_engine.hpp"

namespace lockstep::trace {

Intake::Intake(Context& context, const Contract& given, const Catalogs& catalogs,
               KeptArray<Event>& room)
    : contract(given) {
  const auto bytes =
      std::visit([](auto records) { return std::as_bytes(records); }, catalogs.records);
  const auto offset_bytes =
      std::as_bytes(catalogs.offsets.value_or(std::span<const std::uint64_t>()));
  const auto* full = std::get_if<std::span<const FullEvent>>(&catalogs.records);
  Context::require_host_memory(offset_bytes);
  Context::require_host_memory(full == nullptr ? std::span<const std::byte>() : bytes);
  if (full == nullptr && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(Event) != 0) {
    throw InputError("events and windows must be aligned to 16 bytes");
  }
  backend = context.begin_call({bytes, offset_bytes});
  // The stream may still be writing what the host is about to read.
  if (runs_kernels(backend) && (full != nullptr || catalogs.offsets)) {
    context.stream().wait();
  }

  if (std::holds_alternative<std::span<const Window>>(catalogs.records)) {
    take_windows(catalogs);
    return;
  }
  if (full == nullptr) {
    events = std::get<std::span<const Event>>(catalogs.records);
  }
  take_offsets(catalogs, full == nullptr ? events.size() : full->size());
  if (full != nullptr) {
    pack(context, *full, room);
  }
  if (contract.entities == 0 || contract.windows == 0) {
    fit(context);
  }
}

void Intake::take_windows(const Catalogs& catalogs) {
  windows = std::get<std::span<const Window>>(catalogs.records);
  const std::uint64_t cells = contract.entities * contract.windows;
  if (catalogs.offsets || cells == 0 || windows.size() % cells != 0) {
    throw InputError(
        fmt::format("windows must be whole grids of a stated size, with no offsets: there are {}, "
                    "and a grid has {}",
                    windows.size(), cells));
  }
  count = windows.size() / cells;
}

void Intake::take_offsets(const Catalogs& catalogs, std::uint64_t event_count) {
  offsets = catalogs.offsets ? std::vector(catalogs.offsets->begin(), catalogs.offsets->end())
                             : std::vector<std::uint64_t>{0, event_count};
  if (offsets.empty()) {
    throw InputError("a batch needs one more offset than catalogs");
  }
  check_offsets(offsets, event_count, "", "events");
  count = offsets.size() - 1;
  for (std::size_t catalog = 0; catalog < count; ++catalog) {
    if (offsets[catalog + 1] - offsets[catalog] > max_catalog_events) {
      throw InputError(fmt::format("a catalog may have at most {} events", max_catalog_events));
    }
  }
}

void Intake::pack(Context& context, std::span<const FullEvent> full, KeptArray<Event>& room) {
  const HostPhase phase(context.phase_log(), "packing");
  constexpr std::size_t task_events = 1 << 15;
  const std::span<Event> packed = room.take(offsets.back());
  std::atomic<bool> has_huge_entity = false;
  const std::size_t skipped = offsets.front();
  in_parts(context, packed.size() - skipped, task_events, [&](std::size_t first, std::size_t end) {
    std::uint32_t any = 0;
    for (std::size_t index = skipped + first; index < skipped + end; ++index) {
      packed[index] = full[index].packed();
      any |= full[index].entity;
    }
    if (any >= Event::error_bit) {
      has_huge_entity = true;
    }
  });
  if (has_huge_entity && !contract.is_dsfb()) {
    throw InputError("an event's entity must be less than 2^31");
  }
  events = packed;
  full_ = full;
}

void Intake::fit(Context& context) {
  if (count != 1) {
    throw InputError("a batch needs a grid: give the contract its entities and windows");
  }
  const auto own = events.first(offsets.back()).subspan(offsets.front());
  if (own.empty()) {
    throw InputError("a catalog with no events needs a grid");
  }
  const bool is_on_device = runs_kernels(backend) && gpu::is_resident(context, own);
  if (runs_kernels(backend) && !is_on_device) {
    context.stream().wait();
  }
  contract = fitted(contract, is_on_device ? on_device::bounds_of(context, own)
                                           : on_host::bounds_of(context, own));
}

}  // namespace lockstep::trace
