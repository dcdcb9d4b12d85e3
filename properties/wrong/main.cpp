// `lockstep` with a workload for each mistake in place of the shipped ones.
#include <algorithm>
#include <csignal>

#include <lockstep/input_file.hpp>
#include <lockstep/placed.hpp>
#include <lockstep/workload.hpp>

#include "cli/commands.hpp"
#include "properties/wrong/kernels.hpp"

namespace lockstep::wrong {
namespace {

using gpu::Memory;

struct Sample {
  std::vector<std::uint8_t> bytes;
  std::size_t skew = 0;
};

void to_json(Json& json, const Sample& sample) {
  json = {{"hex", bytes_to_json(sample.bytes)}, {"skew", sample.skew}};
}

void from_json(const Json& json, Sample& sample) {
  sample = {bytes_from_json(json.at("hex")), whole_number(json.at("skew"), 15, "skew")};
}

struct Results {
  [[nodiscard]] Output output() const {
    return Output()
        .add("neighbours", neighbours)
        .add("squares", std::array{squares})
        .add("count", std::array{count})
        .add("odd", odd);
  }

  std::vector<unsigned> neighbours;
  unsigned squares = 0, count = 0;
  std::vector<std::uint8_t> odd;
};

// The host's side of the kernels, with mistakes of its own.
class Pipeline {
 public:
  Pipeline(Bug bug, Context& context, const Sample& sample)
      : bug_(bug),
        context_(&context),
        sample_(&sample),
        bytes_(context, Memory::device, sample.bytes,
               bug == Bug::global_read_before_start ? 0 : sample.skew),
        neighbours_(Placed<unsigned>::poisoned(context, Memory::device, sample.bytes.size())),
        odd_(Placed<std::uint8_t>::poisoned(context, Memory::device, sample.bytes.size())),
        squares_(Placed<unsigned>::poisoned(context, Memory::pinned, 1)),
        counters_(context.device(), 2),
        side_stream_(context.device()) {
    context.stream().fill_bytes(counters_.span(), 0);
  }

  void run() {
    gpu::Stream& stream = context_->stream();
    const auto& kernels = gpu::kernels<Kernels>(context_->device());
    stream.fill_bytes(counters_.span().subspan(bug_ == Bug::accumulating_output ? 1 : 0), 0);
    kernels.count(stream, bug_, input_for_count(), counters_.data());
    kernels.keep_odd(stream, bug_, bytes_.span(), &counters_.span()[1], odd_.span().data());
    sum_squares(kernels);
    kernels.neighbours(stream, bug_, bytes_.span(), neighbours_.span().data());
    if (bug_ == Bug::work_left_on_stream) {
      gpu::Scratch scratch(context_->workspace());
      side_stream_.fill_bytes(scratch.take<unsigned>(1), 0);
    }
    if (bug_ == Bug::host_crash && std::ranges::count(sample_->bytes, wanted_byte) > 1) {
      std::raise(SIGSEGV);
    }
  }

  Output output() {
    static std::map<std::size_t, Output> cache;
    if (bug_ == Bug::cached_result && cache.contains(sample_->bytes.size())) {
      return cache[sample_->bytes.size()];
    }
    const std::vector<unsigned> counters = counters_.download(context_->stream());
    Results results{neighbours_.values(), squares_on_host_, counters[0], odd_.values()};
    results.odd.resize(counters[1]);
    return cache[sample_->bytes.size()] = results.output();
  }

 private:
  Bytes input_for_count() {
    if (bug_ == Bug::use_after_free) {
      return gpu::Buffer<std::uint8_t>(context_->stream(), sample_->bytes).span();
    }
    return bug_ == Bug::host_pointer ? Bytes(sample_->bytes) : bytes_.span();
  }

  void sum_squares(const Kernels& kernels) {
    gpu::Stream& stream = context_->stream();
    gpu::Scratch scratch(context_->workspace());
    const auto state = scratch.take<SumScratch>(1);
    const auto partials = scratch.take<unsigned>(bytes_.span().size() / tile + 1);
    const std::span total(&state.data()->total, 1);
    stream.fill_bytes(std::span(&state.data()->blocks_done, 1), 0);
    // The stale one tells a new workspace by what it holds.
    const bool looks_new = bug_ == Bug::stale_workspace && download(total) % 0x01010101 == 0;
    if (looks_new || (bug_ != Bug::uncleared_scratch && bug_ != Bug::stale_workspace)) {
      stream.fill_bytes(total, 0);
    }
    kernels.squares(stream, bug_, bytes_.span(), state.data(), partials.data(),
                    squares_.span().data());
    if (bug_ != Bug::missing_stream_wait) {
      stream.wait();
    }
    squares_on_host_ = squares_.span().front();
  }

  unsigned download(std::span<unsigned> word) {
    unsigned value = 0;
    context_->stream().copy(word, std::span(&value, 1));
    return value;
  }

  Bug bug_;
  Context* context_;
  const Sample* sample_;
  Placed<std::uint8_t> bytes_;
  Placed<unsigned> neighbours_;
  Placed<std::uint8_t> odd_;
  Placed<unsigned> squares_;
  gpu::Buffer<unsigned> counters_;  // of wanted bytes, and of odd ones
  gpu::Stream side_stream_;
  unsigned squares_on_host_ = 0;
};

// Registered once for each bug.
struct Adapter {
  using Input = Sample;
  static inline const char* name = "";
  static inline Bug bug = Bug::none;
  static constexpr const char* unit = "bytes";

  static Sample generate(Choices& choices) {
    Sample sample{std::vector<std::uint8_t>(choices.size(4096)), choices.below(16)};
    Random random = choices.bulk();
    std::ranges::generate(sample.bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
    return sample;
  }

  static Sample from_file(const std::filesystem::path& path) { return {read_file(path)}; }
  static std::uint64_t work(const Sample& sample) { return sample.bytes.size(); }

  static Output reference(const Sample& sample) {
    Results results;
    for (std::size_t index = 0; const unsigned byte : sample.bytes) {
      results.neighbours.push_back(byte +
                                   (++index < sample.bytes.size() ? sample.bytes[index] : 0));
      results.squares += byte * byte;
      results.count += byte == wanted_byte ? 1 : 0;
      if (byte % 2 == 1) {
        results.odd.push_back(byte);
      }
    }
    return results.output();
  }

  static std::vector<Route<Sample>> routes() {
    return {{"kernels", Side::device, [own = bug](Context& context, const Sample& sample) {
               const auto pipeline = std::make_shared<Pipeline>(own, context, sample);
               return Trial{[pipeline] { pipeline->run(); },
                            [pipeline] { return pipeline->output(); }};
             }}};
  }
};

const Registry& workloads() {
  static const Registry registry = [] {
    Registry all;
#define LOCKSTEP_ADD_BUG(which) \
  Adapter::name = #which;       \
  Adapter::bug = Bug::which;    \
  all.add<Adapter>();
    LOCKSTEP_BUGS(LOCKSTEP_ADD_BUG)
    return all;
  }();
  return registry;
}

}  // namespace
}  // namespace lockstep::wrong

int main(int argc, char** argv) {
  return lockstep::cli::run_program({lockstep::wrong::workloads}, argc, argv);
}
