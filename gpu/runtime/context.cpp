#include <lockstep/context.hpp>

#include <fmt/core.h>

#include <lockstep/guard.hpp>

#include "gpu/placement/placer.hpp"
#include "gpu/runtime/cuda_support.hpp"
#include "gpu/runtime/emulator_loader.hpp"
#include "gpu/runtime/host_vectors.hpp"
#include "gpu/runtime/staging_ring.hpp"
#include "gpu/runtime/threads.hpp"

namespace lockstep {
namespace {

struct DeviceState {
  DeviceState(gpu::Device& device, const Settings& settings, std::size_t slot_bytes)
      : stream(settings.stream ? gpu::Stream(device, *settings.stream) : gpu::Stream(device)),
        workspace(device),
        staging(device, slot_bytes),
        side_staging(device, slot_bytes) {}

  gpu::Stream stream;
  gpu::Workspace workspace;
  gpu::StagingRing staging, side_staging;
  std::optional<gpu::Stream> side_stream;
};

struct Whereabouts {
  gpu::Memory memory = gpu::Memory::pageable;
  std::optional<Backend> sole_reader{};  // if the host cannot read it
};

Whereabouts whereabouts(std::span<const std::byte> array) {
  if (array.empty()) {
    return {};
  }
  if (array.data() == nullptr) {
    throw InputError(fmt::format("an array of {} bytes is a null pointer", array.size()));
  }
  const gpu::Memory memory = gpu::memory_to_a_card(array.data());
  if (memory == gpu::Memory::device) {
    return {memory, Backend::cuda};
  }
  const gpu::Memory emulated = gpu::memory_to_the_emulator(array.data());
  if (emulated == gpu::Memory::device) {
    return {emulated, Backend::emulator};
  }
  return {std::max(memory, emulated)};
}

bool shares_work(Backend backend) {
  return backend == Backend::split || backend == Backend::automatic;
}

void check_share(std::optional<unsigned> host_share) {
  if (host_share > whole_share) {
    throw InputError(fmt::format("the host's share is per mille, so at most {}", whole_share));
  }
}

}  // namespace

struct Context::State {
  explicit State(Settings chosen)
      : settings(std::move(chosen)),
        made_for(settings.backend),
        placed{settings.backend, runs_kernels(settings.backend) ? 0 : whole_share},
        threads(settings.threads) {}

  DeviceState& on_device() {
    if (!device) {
      if (made_for == Backend::host || made_for == Backend::reference) {
        throw InputError(fmt::format("the {} back end has no device", name(settings.backend)));
      }
      // A small chunk size must still take several slots, or checks would never reach the ring.
      const std::size_t tuned = gpu::StagingRing::tuned_slot_bytes;
      const std::size_t slot_bytes =
          settings.chunk_bytes == 0 ? tuned : std::min(tuned, settings.chunk_bytes / 8 + 1);
      const Backend kind = shares_work(made_for) ? settings.device : made_for;
      gpu::Device& own = kind == Backend::emulator ? gpu::emulator() : gpu::card(settings.card);
      device.emplace(settings.guard == nullptr ? own : settings.guard->wrap(own), settings,
                     slot_bytes);
      device->stream.set_phase_log(phase_log);
    }
    return *device;
  }

  Settings settings;
  Backend made_for;
  // Of the present or the last call.
  Placement placed;
  Backend placing{};
  gpu::Memory memory{};
  Threads threads;
  PhaseLog* phase_log = nullptr;
  std::optional<DeviceState> device;
  placement::Placer placer;
};

Context::Context(Settings settings) : state_(std::make_unique<State>(std::move(settings))) {
  vector_dispatch_index(state_->settings.vectors);
  check_share(state_->settings.host_share);
  if (!runs_kernels(state_->settings.device)) {
    throw InputError(fmt::format("{} is not a device", name(state_->settings.device)));
  }
  if (runs_kernels(state_->made_for) || state_->made_for == Backend::split) {
    state_->on_device();
  }
}

Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

const Settings& Context::settings() const { return state_->settings; }
const Placement& Context::placement() const { return state_->placed; }
Backend Context::placing() const { return state_->placing; }
std::vector<std::string> Context::take_notices() { return state_->placer.take_notices(); }
PhaseLog* Context::phase_log() const { return state_->phase_log; }
gpu::Stream& Context::stream() { return state_->on_device().stream; }
gpu::Workspace& Context::workspace() { return state_->on_device().workspace; }

void Context::set_phase_log(PhaseLog* log) {
  state_->phase_log = log;
  if (auto& device = state_->device) {
    device->stream.set_phase_log(log);
  }
}

void Context::set_backend(Backend backend, std::optional<unsigned> host_share) {
  if (!shares_work(state_->made_for) ||
      (!shares_work(backend) && backend != Backend::host && backend != settings().device)) {
    throw InputError(fmt::format("a context that was made for {} cannot move to {}",
                                 name(state_->made_for), name(backend)));
  }
  check_share(host_share);
  if (backend != Backend::host && backend != Backend::automatic) {
    state_->on_device();
  }
  state_->settings.backend = backend;
  state_->settings.host_share = host_share;
}

Backend Context::begin_call(std::initializer_list<std::span<const std::byte>> arrays) {
  Backend backend = settings().backend;
  state_->memory = gpu::Memory::pageable;
  for (const auto array : arrays) {
    const auto [memory, reader] = whereabouts(array);
    if (reader == settings().device && backend == Backend::automatic) {
      backend = settings().device;
    }
    if (reader && reader != backend) {
      throw InputError(fmt::format("the {} back end cannot use device memory of the {} back end",
                                   name(backend), name(*reader)));
    }
    state_->memory = std::max(state_->memory, memory);
  }
  // The host may be about to read what the stream is still writing.
  if (shares_work(state_->made_for) && !runs_kernels(backend) &&
      state_->memory != gpu::Memory::pageable && (state_->device || settings().stream)) {
    stream().wait();
  }
  state_->placing = backend;
  if (shares_work(backend)) {
    backend = backend == Backend::split ? settings().device : Backend::host;
  }
  state_->placed = {backend, runs_kernels(backend) ? 0 : whole_share};
  return backend;
}

void Context::place(const Work& work, const Division& division) {
  state_->placed =
      state_->placer.place({this, &work, &division, state_->memory, state_->device.has_value()});
}

void Context::require_host_memory(std::span<const std::byte> array) {
  if (whereabouts(array).sole_reader) {
    throw InputError("this call takes memory that the host can read, not device memory");
  }
}

std::size_t Context::chunk_bytes_or(std::size_t tuned) const {
  return settings().chunk_bytes == 0 ? tuned : settings().chunk_bytes;
}

std::size_t Context::thread_count() const { return state_->threads.count(); }

void Context::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  state_->threads.parallel_for(count, body);
}

void Context::upload_bytes(std::span<const std::byte> from, std::span<std::byte> to) {
  DeviceState& device = state_->on_device();
  const gpu::Phase phase(device.stream, "upload");
  device.staging.upload(state_->threads, device.stream, from, to);
}

void Context::upload_during(std::span<const std::byte> from, std::span<std::byte> to,
                            const std::function<void()>& work) {
  DeviceState& device = state_->on_device();
  gpu::Stream& side =
      device.side_stream ? *device.side_stream : device.side_stream.emplace(device.stream.device());
  side.set_link_counter(device.stream.link_counter());
  const gpu::Event earlier_work(side.device());
  device.stream.record(earlier_work);
  side.order_after(earlier_work);
  PhaseLog side_log;
  const auto upload = [&] {
    const HostPhase phase(phase_log() == nullptr ? nullptr : &side_log, "upload");
    device.side_staging.upload(state_->threads, side, from, to);
    side.wait();
  };
  parallel_for(2, [&](std::size_t task) { task == 0 ? upload() : work(); });
  if (phase_log() != nullptr) {
    phase_log()->add_all(side_log, "");
  }
}

void Context::download_bytes(std::span<const std::byte> from, std::span<std::byte> to) {
  DeviceState& device = state_->on_device();
  const gpu::Phase phase(device.stream, "download");
  device.staging.download(state_->threads, device.stream, from, to);
}

}  // namespace lockstep
