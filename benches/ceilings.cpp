#include "benches/ceilings.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <thread>

#include <lockstep/random.hpp>

#include "benches/ceiling_kernels.hpp"

namespace lockstep::benches {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

Ceiling ceiling(const char* shape, const char* unit, Backend backend,
                std::function<Trial(Context&, Row&)> prepare) {
  Row row{ceilings_name, shape, std::string(name(backend)), "peak"};
  row.unit = unit;
  return {row, backend, std::move(prepare)};
}

Trial trial_of(std::function<void()> run) {
  return {std::move(run), [] { return Output(); }};
}

// On plain threads, so that it says nothing about the runtime's.
Trial read_host_memory(Context& context, Row& row) {
  const std::size_t parts = context.thread_count();
  const std::size_t part_words =
      std::max(64 / parts, std::size_t{8}) * mebibyte / sizeof(std::uint64_t);
  const auto words = std::make_shared<std::vector<std::uint64_t>>(parts * part_words, 1);
  row.work = words->size() * sizeof(std::uint64_t);
  return trial_of([=] {
    std::vector<std::jthread> threads(parts);
    for (std::size_t index = 0; std::jthread & thread : threads) {
      thread = std::jthread([part = std::span(*words).subspan(index++ * part_words, part_words)] {
        benchmark::DoNotOptimize(std::reduce(part.begin(), part.end()));
      });
    }
  });
}

// Independent streams, so that it feels a neighbour on the same core as well as the clock. The
// loop stays in registers: through memory, its time depends on the process.
Trial do_host_arithmetic(Context& /*context*/, Row& row) {
  row.work = 1 << 16;
  return trial_of([steps = row.work] {
    std::uint64_t mixed = 0;
    for (std::uint64_t step = 0, last = steps; step < last; ++step) {
      mixed ^= Random(step).next();
    }
    benchmark::DoNotOptimize(mixed);
  });
}

const CeilingKernels& kernels_of(Context& context) {
  return gpu::kernels<CeilingKernels>(context.device());
}

template <class T>
std::shared_ptr<gpu::Buffer<T>> zeroed(Context& context, std::size_t count,
                                       gpu::Memory memory = gpu::Memory::device) {
  auto buffer = std::make_shared<gpu::Buffer<T>>(context.device(), count, memory);
  context.stream().fill_bytes(buffer->span(), 0);
  return buffer;
}

// Far more than any cache holds, and enough for the launch not to count.
std::size_t bytes_within(Context& context, std::size_t most) {
  return std::min(most, context.device().info().memory_bytes / 8 / mebibyte * mebibyte);
}

Trial read_device_memory(Context& context, Row& row) {
  row.work = bytes_within(context, 4096 * mebibyte);
  return trial_of([&context, bytes = zeroed<std::byte>(context, row.work),
                   sink = zeroed<unsigned>(context, 1)] {
    kernels_of(context).read(context.stream(), bytes->span(), sink->data());
  });
}

Trial do_device_logic(Context& context, Row& row) {
  constexpr unsigned rounds = 512;
  row.work = context.device().info().multiprocessors * CeilingKernels::threads_per_multiprocessor *
             rounds * CeilingKernels::operations_per_round;
  return trial_of([&context, sink = zeroed<unsigned>(context, 1)] {
    kernels_of(context).do_logic(context.stream(), rounds, sink->data());
  });
}

auto copy(gpu::Memory from, gpu::Memory to) {
  return [=](Context& context, Row& row) {
    row.work = bytes_within(context, 32 * mebibyte);
    return trial_of([&context, source = zeroed<std::byte>(context, row.work, from),
                     target = zeroed<std::byte>(context, row.work, to)] {
      context.stream().copy(source->span(), target->span());
    });
  };
}

Trial launch_nothing(Context& context, Row& row) {
  row.work = 1;
  return trial_of([&context] { kernels_of(context).do_nothing(context.stream()); });
}

}  // namespace

std::vector<Ceiling> host_ceilings() {
  return {ceiling("memory", "bytes", Backend::host, read_host_memory),
          ceiling("arithmetic", "steps", Backend::host, do_host_arithmetic)};
}

std::vector<Ceiling> device_ceilings() {
  using enum gpu::Memory;
  return {ceiling("memory", "bytes", Backend::cuda, read_device_memory),
          ceiling("logic", "operations", Backend::cuda, do_device_logic),
          ceiling("upload", "bytes", Backend::cuda, copy(pinned, device)),
          ceiling("download", "bytes", Backend::cuda, copy(device, pinned)),
          ceiling("launch", "launches", Backend::cuda, launch_nothing)};
}

void set_ceiling(Row& row, const Demand& demand, const Traffic& traffic,
                 std::span<const Row> ceilings) {
  const std::map<std::string, double> needed{{"memory", demand.memory_bytes},
                                             {"logic", demand.logic_operations},
                                             {"upload", traffic.uploaded_bytes},
                                             {"download", traffic.downloaded_bytes},
                                             {"launch", 1}};
  for (const Row& limit : ceilings) {
    if (limit.backend != row.backend || limit.state != State::timed ||
        row.backend != name(Backend::cuda)) {
      continue;
    }
    const double peak = static_cast<double>(limit.work) /
                        std::ranges::min(limit.repetitions, {}, &Repetition::seconds).seconds;
    if (const double share = needed.at(limit.shape) / peak / row.seconds();
        share > row.ceiling_share) {
      row.ceiling = limit.shape;
      row.ceiling_share = share;
    }
  }
}

}  // namespace lockstep::benches
