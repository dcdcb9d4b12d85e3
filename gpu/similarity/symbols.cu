#include <lockstep/gpu.hpp>

#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/runtime/search.cuh"
#include "gpu/runtime/utf8.hpp"
#include "gpu/similarity/symbols.hpp"

namespace lockstep::similarity {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned remembered_symbols = 256;  // by each warp
constexpr unsigned blocks_in_flight = 4;
constexpr unsigned words_per_thread = 8;
constexpr std::uint32_t no_symbol = UINT32_MAX;

__device__ void report_fault(const Census& census) { atomicOr(&census.summary->is_faulty, 1); }

// Classes are numbered in whatever order threads get to them, which changes no score.
__device__ void claim_class(const Census& census, std::uint32_t symbol) {
  std::uint32_t* entry = &census.class_of[symbol];
  if (*static_cast<volatile std::uint32_t*>(entry) == 0 && atomicCAS(entry, 0, no_symbol) == 0) {
    atomicExch(entry, atomicAdd(&census.summary->classes, 1) + 1);
  }
}

// The bytes of a set that its strings cover, whatever its offsets say.
struct Covered {
  __device__ explicit Covered(const Strings& set) : bytes(set.bytes.data()) {
    if (set.count() > 0) {
      begin = set.offsets.front();
      end = min(set.offsets.back(), set.bytes.size());
    }
  }

  // The symbol that starts at this place, if one does.
  [[nodiscard]] __device__ std::uint32_t symbol_at(const Census& census,
                                                   std::uint64_t place) const {
    if (place < begin || place >= end) {
      return no_symbol;
    }
    if (!census.utf8) {
      return bytes[place];
    }
    if (is_tail(bytes[place])) {
      return no_symbol;
    }
    // A tail that starts a string is found with the lengths.
    const Decoded decoded = decode_utf8(&bytes[place], end - place);
    if (decoded.bytes == 0 ||
        (place + decoded.bytes < end && is_tail(bytes[place + decoded.bytes]))) {
      report_fault(census);
      return no_symbol;
    }
    return decoded.code_point;
  }

  const std::uint8_t* bytes;
  std::uint64_t begin = 0, end = 0;
};

// A row of the grid takes a set, and a warp takes 32 bytes at a time.
__global__ void __launch_bounds__(block_threads) classes_kernel(Census census) {
  __shared__ std::uint32_t all_remembered[block_threads / gpu::warp_lanes][remembered_symbols];
  std::uint32_t* remembered = all_remembered[threadIdx.x / gpu::warp_lanes];
  const bool is_queries = blockIdx.y == 0;
  const Covered covered(is_queries ? census.sets[0] : census.sets[1]);
  const std::uint64_t first_block = is_queries ? 0 : census.query_blocks();
  const std::uint64_t blocks = (is_queries ? census.query_blocks() : census.blocks()) - first_block;
  std::uint64_t block = gpu::grid_thread_index() / gpu::warp_lanes * blocks_in_flight;
  if (block >= blocks) {
    return;
  }
  for (unsigned index = gpu::lane_index(); index < remembered_symbols; index += gpu::warp_lanes) {
    remembered[index] = no_symbol;
  }
  __syncwarp();

  for (; block < blocks; block += gpu::grid_threads() / gpu::warp_lanes * blocks_in_flight) {
    std::array<std::uint32_t, blocks_in_flight> symbols{};
    for (unsigned next = 0; next < blocks_in_flight; ++next) {
      symbols[next] =
          covered.symbol_at(census, (block + next) * gpu::warp_lanes + gpu::lane_index());
    }
    for (unsigned next = 0; next < blocks_in_flight; ++next) {
      const std::uint32_t symbol = symbols[next];
      if (census.utf8 && block + next < blocks) {
        const unsigned starts = __ballot_sync(gpu::all_lanes, symbol != no_symbol);
        if (gpu::lane_index() == 0) {
          census.starts[first_block + block + next] = starts;
        }
      }
      std::uint32_t* slot =
          &remembered[(symbol + symbol / remembered_symbols) % remembered_symbols];
      const bool is_new = symbol != no_symbol && *slot != symbol;
      if (__any_sync(gpu::all_lanes, is_new)) {
        __syncwarp();
        if (is_new && atomicExch(slot, symbol) != symbol) {
          claim_class(census, symbol);
        }
        __syncwarp();
      }
    }
  }
}

struct CodePointsByBlock {
  [[nodiscard]] __device__ std::uint64_t value(std::uint64_t block) const {
    return __popc(starts[block]);
  }
  __device__ void store(std::uint64_t block, std::uint64_t sum) const { earlier[block] = sum; }

  const std::uint32_t* starts;
  std::uint64_t* earlier;
};

// One string of either set.
struct Located {
  __device__ Located(const Census& census, std::uint64_t string)
      : is_query(string < census.sets[0].count()),
        set(is_query ? census.sets[0] : census.sets[1]),
        index(is_query ? string : string - census.sets[0].count()),
        first_block(is_query ? 0 : census.query_blocks()) {}

  [[nodiscard]] __device__ std::uint64_t begin() const { return set.offsets[index]; }
  [[nodiscard]] __device__ std::uint64_t end() const { return set.offsets[index + 1]; }

  [[nodiscard]] __device__ std::uint64_t code_points_before(const Census& census,
                                                            std::uint64_t place) const {
    const std::uint64_t block = first_block + place / 32;
    return census.earlier[block] + __popc(census.starts[block] & ((1U << place % 32) - 1));
  }

  [[nodiscard]] __device__ std::uint64_t place_of_symbol(const Census& census,
                                                         std::uint64_t symbol) const {
    if (!census.utf8) {
      return begin() + symbol;
    }
    const std::uint64_t wanted = code_points_before(census, begin()) + symbol;
    const std::uint64_t block = gpu::first_not_before(
        begin() / 32, end() / 32,
        [&](std::uint64_t other) { return census.earlier[first_block + other + 1] <= wanted; });
    unsigned starts = census.starts[first_block + block];
    for (auto skipped = static_cast<unsigned>(wanted - census.earlier[first_block + block]);
         skipped > 0; --skipped) {
      starts &= starts - 1;
    }
    return block * 32 + __ffs(static_cast<int>(starts)) - 1;
  }

  bool is_query;
  Strings set;
  std::uint64_t index, first_block;
};

struct WordsByString {
  [[nodiscard]] __device__ std::uint32_t length(std::uint64_t string) const {
    const Located at(census, string);
    if (is_bad_offset(at.set.offsets, at.index + 1, at.set.bytes.size()) ||
        (census.utf8 && at.begin() < at.end() && is_tail(at.set.bytes[at.begin()]))) {
      report_fault(census);
      return 0;
    }
    const std::uint64_t symbols = census.utf8 ? at.code_points_before(census, at.end()) -
                                                    at.code_points_before(census, at.begin())
                                              : at.end() - at.begin();
    return static_cast<std::uint32_t>(min(symbols, std::uint64_t{UINT32_MAX}));
  }

  [[nodiscard]] __device__ std::uint64_t value(std::uint64_t string) const {
    const std::uint32_t symbols = length(string);
    census.lengths[string] = symbols;
    std::uint32_t* longest = &census.summary->longest[string < census.sets[0].count() ? 0 : 1];
    if (symbols > *static_cast<volatile std::uint32_t*>(longest)) {
      atomicMax(longest, symbols);
    }
    return words_for(symbols);
  }

  __device__ void store(std::uint64_t string, std::uint64_t sum) const {
    census.first_words[string] = sum;
    if (string == census.sets[0].count()) {
      census.summary->words[0] = sum;
    }
    if (string == census.strings()) {
      census.summary->words[1] = sum;
    }
  }

  Census census;
};

__device__ Word word_of(const Census& census, Alphabet alphabet, std::uint64_t string,
                        std::uint64_t first_symbol) {
  const Located at(census, string);
  const std::uint64_t left = census.lengths[string] - first_symbol;
  std::uint64_t place = left == 0 ? 0 : at.place_of_symbol(census, first_symbol);
  Word word{};
  for (unsigned index = 0; index < word_symbols; ++index) {
    std::uint32_t symbol_class = 0;
    if (index < left) {
      const Decoded decoded =
          census.utf8 ? decode_utf8(&at.set.bytes[place], 4) : Decoded{at.set.bytes[place], 1};
      symbol_class =
          census.needs_classes ? census.class_of[decoded.code_point] : decoded.code_point;
      place += decoded.bytes;
    }
    word.symbols[index] = alphabet.symbol(symbol_class);
  }
  if (left <= word_symbols) {
    word.symbols[0] |= static_cast<std::uint32_t>(left + 1) << Word::ending_shift;
  }
  return word;
}

// A warp takes `rounds` runs of 32 words, so that only a lane's first needs a full search.
__global__ void __launch_bounds__(block_threads)
    words_kernel(Census census, Alphabet alphabet, std::span<Word> words, unsigned rounds) {
  std::uint64_t word = (gpu::grid_thread_index() - gpu::lane_index()) * rounds + gpu::lane_index();
  std::uint64_t string = 0;
  std::uint64_t last_possible = census.strings() - 1;
  for (unsigned round = 0; round < rounds && word < words.size();
       ++round, word += gpu::warp_lanes) {
    string = gpu::first_not_before(string, last_possible, [&](std::uint64_t other) {
      return census.first_words[other + 1] <= word;
    });
    last_possible = min(string + gpu::warp_lanes, census.strings() - 1);
    words[word] =
        word_of(census, alphabet, string, (word - census.first_words[string]) * word_symbols);
  }
}

void take_census(gpu::Stream& stream, gpu::Workspace& workspace, const Census& census) {
  const gpu::Phase phase(stream, "census");
  const std::uint64_t bytes = std::max(census.sets[0].bytes.size(), census.sets[1].bytes.size());
  const auto blocks = gpu::blocks_for(
      stream, bytes, {std::uint64_t{block_threads} * blocks_in_flight, UINT64_MAX, 8});
  if (census.needs_classes) {
    gpu::launch<classes_kernel>(stream, {{blocks, 2}, block_threads}, census);
  }
  if (census.utf8) {
    gpu::prefix_sum(stream, workspace, census.blocks(),
                    CodePointsByBlock{census.starts, census.earlier});
  }
  gpu::prefix_sum(stream, workspace, census.strings(), WordsByString{census});
}

void write_words(gpu::Stream& stream, const Census& census, Alphabet alphabet,
                 std::span<Word> words) {
  const gpu::Phase phase(stream, "words");
  const std::uint64_t full_card = std::uint64_t{stream.device().info().multiprocessors} * 2048;
  const auto rounds = static_cast<unsigned>(
      std::min<std::uint64_t>(words.size() / full_card + 1, words_per_thread));
  gpu::launch<words_kernel>(
      stream,
      {divide_up<std::uint64_t>(words.size(), std::uint64_t{block_threads} * rounds),
       block_threads},
      census, alphabet, words, rounds);
}

}  // namespace
}  // namespace lockstep::similarity

LOCKSTEP_EXPORT_KERNELS(lockstep::similarity::SymbolKernels, similarity::take_census,
                        similarity::write_words)
