#include <lockstep/context.hpp>

#include <fmt/core.h>

#include <lockstep/guard.hpp>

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
        staging(device, slot_bytes) {}

  gpu::Stream stream;
  gpu::Workspace workspace;
  gpu::StagingRing staging;
};

// The one back end that can read this array, if the host cannot.
std::optional<Backend> sole_reader(std::span<const std::byte> array) {
  if (array.empty()) {
    return std::nullopt;
  }
  if (array.data() == nullptr) {
    throw InputError(fmt::format("an array of {} bytes is a null pointer", array.size()));
  }
  if (gpu::is_card_memory(array.data())) {
    return Backend::cuda;
  }
  if (gpu::is_emulator_memory(array.data())) {
    return Backend::emulator;
  }
  return std::nullopt;
}

}  // namespace

struct Context::State {
  explicit State(Settings chosen)
      : settings(std::move(chosen)), ran(settings.backend), threads(settings.threads) {}

  DeviceState& on_device() {
    if (!device) {
      if (settings.backend == Backend::host || settings.backend == Backend::reference) {
        throw InputError(fmt::format("the {} back end has no device", name(settings.backend)));
      }
      // A small chunk size must still take several slots, or checks would never reach the ring.
      const std::size_t tuned = gpu::StagingRing::tuned_slot_bytes;
      const std::size_t slot_bytes =
          settings.chunk_bytes == 0 ? tuned : std::min(tuned, settings.chunk_bytes / 8 + 1);
      gpu::Device& own =
          settings.backend == Backend::emulator ? gpu::emulator() : gpu::card(settings.card);
      device.emplace(settings.guard == nullptr ? own : settings.guard->wrap(own), settings,
                     slot_bytes);
      device->stream.set_phase_log(phase_log);
    }
    return *device;
  }

  Settings settings;
  Backend ran;
  Threads threads;
  PhaseLog* phase_log = nullptr;
  std::optional<DeviceState> device;
};

Context::Context(Settings settings) : state_(std::make_unique<State>(std::move(settings))) {
  vector_dispatch_index(state_->settings.vectors);
  if (runs_kernels(state_->settings.backend)) {
    state_->on_device();
  }
}

Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

const Settings& Context::settings() const { return state_->settings; }
Backend Context::ran() const { return state_->ran; }
PhaseLog* Context::phase_log() const { return state_->phase_log; }
gpu::Stream& Context::stream() { return state_->on_device().stream; }
gpu::Workspace& Context::workspace() { return state_->on_device().workspace; }

void Context::set_phase_log(PhaseLog* log) {
  state_->phase_log = log;
  if (auto& device = state_->device) {
    device->stream.set_phase_log(log);
  }
}

Backend Context::begin_call(std::initializer_list<std::span<const std::byte>> arrays) {
  Backend backend = settings().backend;
  for (const auto array : arrays) {
    const std::optional<Backend> reader = sole_reader(array);
    if (reader == Backend::cuda && backend == Backend::automatic) {
      backend = Backend::cuda;
    }
    if (reader && reader != backend) {
      throw InputError(fmt::format("the {} back end cannot use device memory of the {} back end",
                                   name(backend), name(*reader)));
    }
  }
  state_->ran = backend == Backend::automatic ? Backend::host : backend;
  return state_->ran;
}

void Context::require_host_memory(std::span<const std::byte> array) {
  if (sole_reader(array)) {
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

}  // namespace lockstep
