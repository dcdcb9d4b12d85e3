// Exact edit distances and alignment scores for many pairs of strings.
//
// Any array may be in pageable, pinned, managed or device memory; only a device back end takes the
// last. When a call returns, host memory has been read and written. Work on device memory is
// complete in the order of the context's stream. Bad arguments throw InputError before any score
// is written.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include <lockstep/context.hpp>
#include <lockstep/similarity_types.hpp>

namespace lockstep::similarity {

// "BLOSUM62" and so on, in either case. Nothing for any other name.
std::optional<Matrix> built_in_matrix(std::string_view name);
std::vector<std::string_view> built_in_matrix_names();
// From text in NCBI's layout. Throws InputError, naming the line.
Matrix parse_matrix(std::string_view text);

// How the cells of the table are held.
enum class Tier : std::uint8_t {
  automatic,
  bits,         // unit costs: a bit for each cell, several words at a time
  narrow_bits,  // the same, one word at a time
  packed,       // 16 bits, where a bound proves that they are enough
  wide,         // 32 bits
  digits,       // 32 bits, on a device, for more than 32 different symbols
};

// Whether one pair is spread over many warps of a device, or all lanes of a host vector.
enum class Spread : std::uint8_t { automatic, never, always };

// Which set's strings stay in registers while the other's go by.
enum class Held : std::uint8_t { automatic, queries, candidates };

// For checks and benchmarks. Each is followed where the input allows, and none changes a score.
struct Tuning {
  Tier tier = Tier::automatic;
  Spread spread = Spread::automatic;
  Held held = Held::automatic;
};

// What an engine's last call used.
struct Usage {
  [[nodiscard]] bool has(Tier tier) const {
    return (tiers >> static_cast<unsigned>(tier) & 1U) != 0;
  }
  void add(Tier tier) { tiers |= 1U << static_cast<unsigned>(tier); }

  unsigned tiers = 0;
  bool spread = false;
};

// Keeps its buffers between calls. The context must outlive it.
class Engine {
 public:
  Engine(Context& context, const Scoring& scoring, Tuning tuning = {});
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // scores[query * row_stride + candidate]. A stride of 0 is the number of candidates.
  void cross(Strings queries, Strings candidates, std::span<Score> scores,
             std::size_t row_stride = 0);
  // cross(set, set), in half the time if the scoring is symmetric.
  void within(Strings set, std::span<Score> scores, std::size_t row_stride = 0);
  // scores[i] is that of queries[i] and candidates[i].
  void pairs(Strings queries, Strings candidates, std::span<Score> scores);

  // For each query in turn its min(count, candidates) best hits, best first, with ties going to the
  // lower index. The whole matrix is never held.
  void top(Strings queries, Strings candidates, std::size_t count, std::span<Hit> hits);
  // The same within one set. A string is not its own hit, so each has min(count, strings - 1).
  void top_within(Strings set, std::size_t count, std::span<Hit> hits);

  [[nodiscard]] Usage usage() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::similarity
