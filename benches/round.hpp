// One worker process's part in a run: it verifies and times each row once.
#pragma once

#include <memory>
#include <vector>

#include "benches/repetitions.hpp"
#include "benches/verified_input.hpp"
#include "oracles/worker.hpp"

namespace lockstep::benches {

// A row, and what it takes to measure it.
struct Benchmark {
  Row row;
  Settings settings;
  std::function<Trial(Context&, Row&)> prepare;
  // Null for a ceiling.
  std::shared_ptr<const VerifiedInput> input{};
  const Route<Workload::Input>* route = nullptr;
  Demand demand{};
  Traffic traffic{};
};

// Rows and inputs are kept in memory together up to this much. One alone may take more.
inline constexpr std::size_t memory_budget_bytes = std::size_t{3} << 29;
std::size_t heap_bytes();

// Measures the benchmarks of these indices in a new process, and updates them. If that process is
// lost, the one at fault has failed, and others may not have had their turn.
void run_round(std::span<Benchmark> benchmarks, const std::vector<std::size_t>& due,
               const Effort& effort, double patience_seconds,
               const std::function<void(const Row&)>& on_turn);

}  // namespace lockstep::benches
