#include <fmt/core.h>

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include <lockstep/encoding.hpp>
#include <lockstep/input_file.hpp>
#include <lockstep/placed.hpp>

#include "oracles/workloads/encoding.hpp"

namespace lockstep::adapters {
namespace {

using encoding::ByteView;
using encoding::Files;
using encoding::Histogram;
using encoding::Report;
using gpu::Memory;

// Where each of a call's arrays lies.
struct Placement {
  Memory bytes, offsets, results;
};

constexpr Placement all_in(Memory memory) { return {memory, memory, memory}; }

template <class Result>
using Call = void (*)(Context&, const Files&, std::span<Result>);

template <class Result>
Trial trial_of(Context& context, Memory memory, std::size_t count,
               const std::function<void(std::span<Result>)>& run) {
  const auto results =
      std::make_shared<Placed<Result>>(Placed<Result>::poisoned(context, memory, count));
  return {[=] { run(results->span()); },
          [=] {
            Output output;
            return add_stages(output, results->values());
          }};
}

template <class T>
std::shared_ptr<Placed<T>> place(Context& context, Memory memory, const std::vector<T>& values,
                                 std::size_t skew = 0) {
  return std::make_shared<Placed<T>>(context, memory, values, skew);
}

template <class Result>
auto as_a_batch(Call<Result> call, Placement placement) {
  return [=](Context& context, const EncodingInput& input) {
    const auto bytes = place(context, placement.bytes, input.bytes, input.skew);
    const auto offsets = place(context, placement.offsets, input.offsets);
    return trial_of<Result>(context, placement.results, input.count(), [=, &context](auto results) {
      call(context, {bytes->span(), offsets->span()}, results);
    });
  };
}

template <class Result>
auto file_by_file(Call<Result> call, Placement placement) {
  return [=](Context& context, const EncodingInput& input) {
    const auto bytes = place(context, placement.bytes, input.bytes, input.skew);
    return trial_of<Result>(
        context, placement.results, input.count(), [=, &context, &input](auto results) {
          for (std::size_t index = 0; index < input.count(); ++index) {
            const ByteView file =
                bytes->span().first(input.offsets[index + 1]).subspan(input.offsets[index]);
            call(context, {file}, results.subspan(index, 1));
          }
        });
  };
}

// Feeds a Detector parts of every length from 0 to 7, and then ever longer ones.
void classify_in_parts(Context& context, const Files& files, std::span<Report> report) {
  encoding::Detector detector(context);
  ByteView rest = files.bytes;
  for (std::size_t length = rest.size() % 8; !rest.empty();
       length += length < 7 ? 1 : 4 * length + 1) {
    detector.feed(rest.first(std::min(length, rest.size())));
    rest = rest.subspan(std::min(length, rest.size()));
  }
  report.front() = detector.report();
}

// As `run encoding` does it, from the page cache.
Trial classify_a_file(Context& context, const EncodingInput& input) {
  const std::shared_ptr<std::FILE> stored(
      fdopen(memfd_create("input", MFD_CLOEXEC), "w"),
      [](std::FILE* file) { return file == nullptr ? 0 : std::fclose(file); });
  const ByteView bytes = ByteView(input.bytes).first(input.offsets[1]).subspan(input.offsets[0]);
  if (!stored ||
      (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stored.get()) != 1) ||
      std::fflush(stored.get()) != 0) {
    throw std::bad_alloc();
  }
  const auto room = std::make_shared<std::vector<std::uint8_t>>(
      std::min(bytes.size() / 2 + 1, encoding::Detector::part_bytes(context.settings().backend)));
  return trial_of<Report>(context, Memory::pageable, 1, [=, &context](auto report) {
    InputFile file(fmt::format("/proc/self/fd/{}", fileno(stored.get())), context.phase_log());
    encoding::Detector detector(context);
    for (ByteView part = file.read(*room); !part.empty(); part = file.read(*room)) {
      detector.feed(part);
    }
    report.front() = detector.report();
  });
}

auto given_histograms(Memory memory) {
  return [=](Context& context, const EncodingInput& input) {
    const auto histograms = place(context, memory, input.histograms);
    return trial_of<encoding::Encoding>(
        context, memory, input.histograms.size(), [=, &context](auto classes) {
          encoding::classify_histograms(context, histograms->span(), classes);
        });
  };
}

class RouteList {
 public:
  using Prepare = decltype(Route<EncodingInput>::prepare);

  explicit RouteList(Side side) : side_(side) {}

  // All that the library can do, in one placement.
  void add_every_call(const std::string& suffix, Placement placement,
                      const Settings& settings = {}) {
    add_classify(suffix, placement, settings);
    add_one_by_one("histogram" + suffix, file_by_file<Histogram>(encoding::count_bytes, placement),
                   {"histogram"}, settings);
    add("histogram-batch" + suffix, as_a_batch<Histogram>(encoding::count_bytes, placement),
        {"histogram"}, settings);
    add("given-class" + suffix, given_histograms(placement.bytes), {"given_class"}, settings);
  }

  void add_classify(const std::string& suffix, Placement placement, const Settings& settings = {}) {
    add_one_by_one("classify" + suffix, file_by_file<Report>(encoding::classify, placement),
                   report_stages(), settings);
    add_batch(suffix, placement, settings);
  }

  void add_batch(const std::string& suffix, Placement placement, const Settings& settings = {}) {
    add("classify-batch" + suffix, as_a_batch<Report>(encoding::classify, placement),
        report_stages(), settings);
  }

  void add_file() {
    add("classify-file", classify_a_file, report_stages(), {});
    routes.back().declines = [](const EncodingInput& input) {
      return input.count() == 1 ? std::nullopt : std::optional<std::string>("not one file");
    };
  }

  void add_streamed(const std::string& suffix = "") {
    add_one_by_one("classify-streamed" + suffix,
                   file_by_file<Report>(classify_in_parts, all_in(Memory::pageable)),
                   report_stages(), {});
  }

  static std::vector<std::string> report_stages() {
    return {"histogram_class", "utf8_valid_up_to", "bom_length", "encoding"};
  }

  void add(std::string name, Prepare prepare, std::vector<std::string> stages,
           const Settings& settings) {
    routes.push_back({std::move(name), side_, std::move(prepare), std::move(stages), settings});
  }

  // Thousands of launches for one case would show nothing that a few do not.
  void add_one_by_one(std::string name, Prepare prepare, std::vector<std::string> stages,
                      const Settings& settings) {
    add(std::move(name), std::move(prepare), std::move(stages), settings);
    if (side_ != Side::host) {
      routes.back().declines = [](const EncodingInput& input) {
        return input.count() > 8
                   ? std::optional<std::string>("many files, which the batch routes take")
                   : std::nullopt;
      };
    }
  }

  std::vector<Route<EncodingInput>> routes;

 private:
  Side side_;
};

}  // namespace

std::vector<Route<EncodingInput>> EncodingAdapter::routes() {
  const Placement pageable = all_in(Memory::pageable);

  RouteList host(Side::host);
  host.add_every_call("", pageable);
  host.add_every_call("-small-chunks", pageable, {.chunk_bytes = 333});
  host.add_classify("-one-core", pageable, {.threads = 1});
  host.add_streamed();
  host.add_file();
  for (const HostVectors& vectors : host_vectors()) {
    host.add_batch("-" + vectors.name, pageable, {.threads = 1, .vectors = vectors.name});
  }

  RouteList device(Side::device);
  device.add_every_call("-resident", all_in(Memory::device));
  device.add_every_call("-small-chunks", pageable, {.chunk_bytes = 8191});
  device.add_classify("", pageable);
  device.add_classify("-pinned", all_in(Memory::pinned));
  device.add_batch("-managed", all_in(Memory::managed));
  device.add_batch("-resident-bytes", {Memory::device, Memory::pageable, Memory::pinned});
  device.add_batch("-resident-offsets", {Memory::pinned, Memory::device, Memory::device});
  device.add_streamed();
  device.add_file();

  RouteList both(Side::both);
  both.add_every_call("-shared", pageable);
  both.add_one_by_one("histogram-pinned-shared",
                      file_by_file<Histogram>(encoding::count_bytes, all_in(Memory::pinned)),
                      {"histogram"}, {});
  both.add_streamed("-shared");

  for (const RouteList* list : {&device, &both}) {
    host.routes.insert(host.routes.end(), list->routes.begin(), list->routes.end());
  }
  return host.routes;
}

}  // namespace lockstep::adapters
