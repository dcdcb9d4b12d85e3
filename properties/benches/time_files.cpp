// Times scan and directives on real files, repeated to a size. `bench` has only made-up ones.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <lockstep/directives.hpp>
#include <lockstep/input_file.hpp>
#include <lockstep/placed.hpp>
#include <lockstep/random.hpp>
#include <lockstep/scan.hpp>

#include "cli/file_walk.hpp"
#include "cli/macro_file.hpp"
#include "gpu/runtime/stopwatch.hpp"

namespace lockstep::benches {
namespace {

using Bytes = std::vector<std::uint8_t>;
using gpu::Memory;

constexpr const char* usage =
    "usage: lockstep_time_files scan ROUTE MIB FILE PATTERN...\n"
    "       lockstep_time_files directives ROUTE MIB FOLDER MACROS\n"
    "ROUTE is resident, held (scan's tokens), cuda, host or one-core";

struct Route {
  explicit Route(std::string_view name)
      : is_held(name == "held"), is_resident(is_held || name == "resident") {
    if (!is_resident && name != "cuda" && name != "host" && name != "one-core") {
      throw InputError(usage);
    }
    context = Context({.backend = is_resident || name == "cuda" ? Backend::cuda : Backend::host,
                       .threads = name == "one-core" ? 1U : 0U});
  }

  template <class T>
  Placed<T> place(const std::vector<T>& values) {
    return {context, is_resident ? Memory::device : Memory::pageable, values};
  }

  // The median of five calls, after one that warms up. A call returns how much it found.
  template <class Call>
  void time(std::string_view label, std::uint64_t work, const Call& call) {
    std::array<double, 6> seconds{};
    std::uint64_t found = 0;
    for (double& own : seconds) {
      const Stopwatch watch;
      found = call();
      if (is_resident) {
        context.stream().wait();
      }
      own = watch.seconds();
    }
    std::sort(seconds.begin() + 1, seconds.end());
    fmt::print("{:8.3f} G{}/s {:10} found  {}\n", static_cast<double>(work) / seconds[3] / 1e9,
               is_held ? "tokens" : "B", found, label);
  }

  bool is_held, is_resident;
  Context context;
};

// Runs of whole lines from random places, so that it is not one repeated block.
Bytes drawn_from(const Bytes& source, std::size_t size) {
  if (std::ranges::count(source, '\n') < 2) {
    throw InputError("the file must have two lines or more");
  }
  Random random(1);
  const auto line_after = [&](std::size_t place) {
    const auto rest = std::span(source).subspan(std::min(place, source.size()));
    const auto end = std::ranges::find(rest, '\n');
    return std::to_address(end == rest.end() ? end : end + 1);
  };
  Bytes text;
  while (text.size() < size) {
    const std::size_t place = random.below(source.size());
    text.insert(text.end(), line_after(place), line_after(place + random.below(16384)));
  }
  text.resize(size);
  return text;
}

void time_scan(Route& route, std::size_t size, const std::string& file,
               std::span<const std::string> patterns) {
  Context& context = route.context;
  auto text = route.place(drawn_from(read_file(file), size));
  const scan::Tokens tokens(context, text.span().first(route.is_held ? size : 0));
  for (const std::string& source : patterns) {
    const scan::Pattern pattern(source);
    const std::size_t room = route.is_resident ? find(context, pattern, text.span(), {}) : 0;
    auto spans = route.place(std::vector<scan::Span>(room));
    route.time(source, route.is_held ? tokens.size() : size, [&] {
      if (route.is_held) {
        return find(context, pattern, tokens, spans.span());
      }
      return route.is_resident ? find(context, pattern, text.span(), spans.span())
                               : find(context, pattern, text.span()).size();
    });
  }
}

void time_directives(Route& route, std::size_t size, const std::string& folder,
                     const std::string& macro_file) {
  Bytes bytes;
  std::vector<std::uint64_t> ends{0};
  while (bytes.size() < size) {
    cli::FileWalk walk({folder});
    for (auto entry = walk.next(); entry && bytes.size() < size; entry = walk.next()) {
      std::ranges::copy(read_file(entry->path), std::back_inserter(bytes));
      ends.push_back(bytes.size());
    }
    if (bytes.empty()) {
      throw InputError("the folder has no bytes");
    }
  }
  Context& context = route.context;
  const directives::MacroTable macros(cli::read_macros(macro_file), directives::Mode::closed);
  auto text = route.place(bytes);
  auto offsets = route.place(ends);
  for (const Files& files : {Files{text.span(), offsets.span()}, Files{text.span()}}) {
    auto summaries = route.place(std::vector<directives::FileSummary>(files.count()));
    auto records = route.place(
        std::vector<directives::Record>(find(context, macros, files, {}, summaries.span())));
    const std::string label = fmt::format("{} files", files.count());
    route.time(label, bytes.size(),
               [&] { return find(context, macros, files, records.span(), summaries.span()); });
    if (!route.is_resident) {
      route.time(label + ", into new vectors", bytes.size(),
                 [&] { return find(context, macros, files).records.size(); });
    }
  }
}

void time_files(std::span<const std::string> words) {
  const bool is_scan = words.size() >= 5 && words[0] == "scan";
  if (!is_scan && (words.size() != 5 || words[0] != "directives" || words[1] == "held")) {
    throw InputError(usage);
  }
  Route route(words[1]);
  std::uint16_t mebibytes = 0;
  const char* const end = words[2].data() + words[2].size();
  if (std::from_chars(words[2].data(), end, mebibytes).ptr != end || mebibytes == 0) {
    throw InputError("MIB must be from 1 to 65535");
  }
  const std::size_t size = std::size_t{mebibytes} << 20;
  if (is_scan) {
    time_scan(route, size, words[3], words.subspan(4));
  } else {
    time_directives(route, size, words[3], words[4]);
  }
}

}  // namespace
}  // namespace lockstep::benches

int main(int argc, char** argv) try {
  lockstep::benches::time_files(std::vector<std::string>(argv + 1, argv + argc));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
