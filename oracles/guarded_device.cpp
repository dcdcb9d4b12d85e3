#include "oracles/guarded_device.hpp"

#include <fmt/core.h>

#include "oracles/kept_memory.hpp"

namespace lockstep::oracles {
namespace {

constexpr std::size_t card_band_bytes = 1024;  // a multiple of the alignment

// Cases run one at a time in a process.
KeptMemory& kept_memory(const gpu::Device& card) {
  static std::map<const gpu::Device*, KeptMemory> of_card;
  return of_card[&card];
}

}  // namespace

GuardedDevice::GuardedDevice(gpu::Device& inner, std::byte pattern, Complain complain)
    : inner_(&inner),
      own_stream_(inner),
      pattern_(pattern),
      band_bytes_(inner.info().backend == Backend::cuda ? card_band_bytes : 0),
      complain_(std::move(complain)) {}

void GuardedDevice::check_streams(gpu::StreamHandle own) {
  const std::scoped_lock lock(mutex_);
  if (!order_.is_joined_to(own)) {
    complain_(
        "work was left on another stream: neither the host nor the context's stream waits for it");
  }
}

std::vector<std::byte> GuardedDevice::read(std::span<const std::byte> memory) {
  const std::scoped_lock lock(mutex_);
  for (gpu::StreamHandle stream : streams_) {
    inner_->wait_for_stream(stream);
  }
  std::vector<std::byte> bytes(memory.size());
  own_stream_.copy(memory, std::span(bytes));
  return bytes;
}

void GuardedDevice::check_bands() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [first, bytes] : allocations_) {
    check_bands_of(first, bytes);
  }
}

void GuardedDevice::check_bands_of(const std::byte* first, std::size_t bytes) {
  if (band_bytes_ == 0) {
    return;
  }
  for (const std::byte* band : {first + bytes, first - band_bytes_}) {
    const std::vector<std::byte> found = read({band, band_bytes_});
    const auto written =
        std::ranges::find_if(found, [&](std::byte byte) { return byte != pattern_; });
    if (written != found.end()) {
      complain_(fmt::format("a guard band was written: offset {} of an allocation of {} bytes",
                            band - first + (written - found.begin()), bytes));
    }
  }
}

void* GuardedDevice::allocate(gpu::Memory memory, std::size_t bytes) {
  const std::size_t total = std::max(bytes, bytes + 2 * band_bytes_);
  const std::scoped_lock lock(mutex_);
  auto* whole = static_cast<std::byte*>(
      band_bytes_ == 0 ? inner_->allocate(memory, total)
                       : kept_memory(*inner_).allocate(*inner_, memory, total));
  own_stream_.fill_bytes(std::span(whole, total), std::to_integer<std::uint8_t>(pattern_));
  own_stream_.wait();
  allocations_[whole + band_bytes_] = bytes;
  return whole + band_bytes_;
}

void GuardedDevice::release(gpu::Memory memory, void* pointer) noexcept {
  const std::scoped_lock lock(mutex_);
  auto* first = static_cast<std::byte*>(pointer);
  const std::size_t bytes = allocations_.extract(first).mapped();
  try {
    if (band_bytes_ == 0) {
      inner_->release(memory, first);
    } else {
      check_bands_of(first, bytes);  // which waits, as a release does
      kept_memory(*inner_).release(*inner_, {memory, bytes + 2 * band_bytes_, first - band_bytes_});
    }
  } catch (const std::exception& error) {
    complain_(error.what());
  }
  order_.wait_for_all();
}

gpu::StreamHandle GuardedDevice::create_stream() {
  const std::scoped_lock lock(mutex_);
  return streams_.emplace_back(inner_->create_stream());
}

void GuardedDevice::destroy_stream(gpu::StreamHandle stream) noexcept {
  const std::scoped_lock lock(mutex_);
  try {
    inner_->wait_for_stream(stream);  // its memory may be used again at once
  } catch (const std::exception& error) {
    complain_(error.what());
  }
  std::erase(streams_, stream);
  order_.forget(stream);
  inner_->destroy_stream(stream);
}

void GuardedDevice::copy(gpu::StreamHandle stream, const void* from, void* to, std::size_t bytes) {
  inner_->copy(stream, from, to, bytes);
  note(&StreamOrder::add_work, stream);
  if (inner_->memory_of(to) == gpu::Memory::pageable) {
    note(&StreamOrder::wait_for_stream, stream);
  }
}

void GuardedDevice::fill(gpu::StreamHandle stream, void* to, std::size_t bytes,
                         std::uint8_t value) {
  inner_->fill(stream, to, bytes, value);
  note(&StreamOrder::add_work, stream);
}

void GuardedDevice::launch(gpu::StreamHandle stream, const gpu::KernelCall& call,
                           const gpu::LaunchShape& shape) {
  inner_->launch(stream, call, shape);
  note(&StreamOrder::add_work, stream);
}

void GuardedDevice::launch_graph(gpu::StreamHandle stream, gpu::GraphHandle graph) {
  inner_->launch_graph(stream, graph);
  note(&StreamOrder::add_work, stream);
}

void GuardedDevice::wait_for_stream(gpu::StreamHandle stream) {
  inner_->wait_for_stream(stream);
  note(&StreamOrder::wait_for_stream, stream);
}

void GuardedDevice::destroy_event(gpu::EventHandle event) noexcept {
  note(&StreamOrder::forget_event, event);
  inner_->destroy_event(event);
}

void GuardedDevice::record(gpu::StreamHandle stream, gpu::EventHandle event) {
  inner_->record(stream, event);
  note(&StreamOrder::record, stream, event);
}

void GuardedDevice::order_after(gpu::StreamHandle stream, gpu::EventHandle event) {
  inner_->order_after(stream, event);
  note(&StreamOrder::order_after, stream, event);
}

void GuardedDevice::wait_for_event(gpu::EventHandle event) {
  inner_->wait_for_event(event);
  note(&StreamOrder::wait_for_event, event);
}

}  // namespace lockstep::oracles
