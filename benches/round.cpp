#include "benches/round.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <list>

#include "gpu/runtime/json_file.hpp"

namespace lockstep::benches {
namespace {

std::map<std::string, std::uint64_t> named(const gpu::Counts& counts) {
  return {{"launches", counts.launches}, {"bytes_copied", counts.bytes_copied},
          {"loads", counts.loads},       {"stores", counts.stores},
          {"barriers", counts.barriers}, {"collectives", counts.collectives},
          {"atomics", counts.atomics}};
}

// The worker's side.
class Round {
 public:
  Round(std::span<Benchmark> benchmarks, const Effort& effort, unsigned process,
        const oracles::Worker::Reply& reply)
      : benchmarks_(benchmarks), effort_(effort), process_(process), reply_(&reply) {}

  // The rows of one input take turns, as many at once as memory allows.
  void run(const std::vector<std::size_t>& due) {
    const std::size_t idle_bytes = heap_bytes();
    for (const std::size_t index : due) {
      if (!ready_.empty() && (benchmarks_[ready_.back().index].input != benchmarks_[index].input ||
                              heap_bytes() > idle_bytes + memory_budget_bytes)) {
        time_ready();
      }
      prepare(index);
    }
    time_ready();
  }

 private:
  struct Ready {
    Ready(std::size_t at, Benchmark& benchmark)
        : index(at), call(benchmark.settings, [&](Context& context) {
            return benchmark.prepare(context, benchmark.row);
          }) {}

    std::size_t index;
    TimedCall call;
  };

  void announce(std::size_t index) const { (*reply_)({{"turn", index}}); }

  void prepare(std::size_t index) {
    announce(index);
    Benchmark& benchmark = benchmarks_[index];
    Ready& ready = ready_.emplace_back(index, benchmark);
    ready.call.settle();
    if (!is_right(ready)) {
      finish(ready);
    } else if (benchmark.settings.backend == Backend::emulator) {
      gpu::emulator().restart(1);
      ready.call.time(1);
      ready.call.context().stream().wait();
      benchmark.row.counts = named(gpu::emulator().counts());
      benchmark.row.state = State::counted;
      is_right(ready);
      finish(ready);
    } else {
      if (benchmark.settings.backend == Backend::cuda && benchmark.row.repetitions.empty()) {
        benchmark.traffic = ready.call.traffic();
      }
      return;
    }
    ready_.pop_back();
  }

  bool is_right(const Ready& ready) const {  // NOLINT(modernize-use-nodiscard): it marks the row
    Benchmark& benchmark = benchmarks_[ready.index];
    const auto wrong = benchmark.input ? benchmark.input->verify(ready.call.output(),
                                                                 *benchmark.route, benchmark.row)
                                       : std::nullopt;
    if (wrong) {
      benchmark.row.state = State::failed;
      benchmark.row.reason = *wrong;
      benchmark.row.repetitions.clear();
    }
    return !wrong;
  }

  void time_ready() {
    std::vector<Subject> subjects;
    for (Ready& ready : ready_) {
      subjects.push_back(
          {&benchmarks_[ready.index].row, &ready.call, [this, &ready] { announce(ready.index); }});
    }
    add_repetitions(subjects, effort_, process_);
    for (const Ready& ready : ready_) {
      announce(ready.index);
      benchmarks_[ready.index].row.state = State::timed;
      is_right(ready);  // a used workspace may spoil what a fresh one did not
      finish(ready);
    }
    ready_.clear();
  }

  void finish(const Ready& ready) const {
    const Benchmark& benchmark = benchmarks_[ready.index];
    (*reply_)(
        {{"index", ready.index},
         {"row", message_of(benchmark.row)},
         {"traffic", {benchmark.traffic.uploaded_bytes, benchmark.traffic.downloaded_bytes}}});
  }

  std::span<Benchmark> benchmarks_;
  Effort effort_;
  unsigned process_;
  const oracles::Worker::Reply* reply_;
  std::list<Ready> ready_;
};

}  // namespace

std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void run_round(std::span<Benchmark> benchmarks, const std::vector<std::size_t>& due,
               const Effort& effort, double patience_seconds,
               const std::function<void(const Row&)>& on_turn) {
  unsigned process = 0;
  for (const Benchmark& benchmark : benchmarks) {
    for (const Repetition& repetition : benchmark.row.repetitions) {
      process = std::max(process, repetition.process + 1);
    }
  }
  const auto serve = [&](const Json& /*request*/, const oracles::Worker::Reply& reply) {
    try {
      Round(benchmarks, effort, process, reply).run(due);
      reply(Json::object());
    } catch (const std::exception& error) {
      reply({{"lost", error.what()}});
    }
  };
  oracles::Worker worker(serve, true);
  worker.send({}, std::chrono::duration<double>(patience_seconds));
  Row* current = &benchmarks[due.front()].row;
  for (Json reply = worker.receive(); !reply.empty(); reply = worker.receive()) {
    if (reply.contains("lost")) {
      current->state = State::failed;
      current->reason = without_folders(reply["lost"]);
      current->repetitions.clear();
      return;
    }
    if (reply.contains("turn")) {
      current = &benchmarks[reply["turn"]].row;
      on_turn(*current);
      continue;
    }
    Benchmark& benchmark = benchmarks[reply["index"]];
    benchmark.row = row_from_message(reply["row"]);
    benchmark.traffic = {reply["traffic"][0], reply["traffic"][1]};
  }
}

}  // namespace lockstep::benches
