// How a workload puts itself under the harness. docs/workloads.md walks through an adapter.
#pragma once

#include <algorithm>
#include <any>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/choices.hpp>
#include <lockstep/json.hpp>
#include <lockstep/route.hpp>

namespace lockstep {

// An adapter may also have:
//   static bool is_valid(const Input&);          so that shrinking and fuzzing make no other
//   static std::uint64_t work(const Input&);     in `unit`s; what rates count
//   static constexpr const char* unit;           "bytes", "cells"
//   static std::uint64_t emulator_cost(const Input&);       for budgets, if not `work`
//   static Input from_file(const std::filesystem::path&);   for `check --input`
//   static std::vector<Shape<Input>> shapes();              for `bench`
//   static Demand demand(const Input&);                     for `bench`'s ceilings
//   static std::vector<Ladder<Input>> ladders();            for `tune`
// An InputError from the reference is a result too: every route must throw the same one.
template <class A>
concept Adapter = requires(Choices& choices, typename A::Input& input, Json& json) {
  { A::name } -> std::convertible_to<std::string_view>;
  { A::generate(choices) } -> std::same_as<typename A::Input>;
  { A::reference(input) } -> std::same_as<Output>;
  { A::routes() } -> std::same_as<std::vector<Route<typename A::Input>>>;
  json = input;
  json.get_to(input);
};

// An adapter with its input's type erased.
struct Workload {
  using Input = std::any;

  std::string name;
  std::string unit = "cases";
  std::function<Input(Choices&)> generate{};
  std::function<Input(const Json&)> from_json{};
  std::function<Json(const Input&)> to_json{};
  std::function<Output(const Input&)> reference{};
  std::function<std::uint64_t(const Input&)> work = [](const Input&) { return 1; };
  std::function<std::uint64_t(const Input&)> emulator_cost{};
  std::function<Input(const std::filesystem::path&)> from_file{};  // may be empty
  std::vector<Route<Input>> routes{};
  std::vector<Shape<Input>> shapes{};
  std::function<Demand(const Input&)> demand = [](const Input&) { return Demand(); };
  std::vector<Ladder<Input>> ladders{};
  // Other people's implementations. Only `bench` runs them, where a shape names them.
  std::vector<Route<Input>> peers{};
};

class Registry {
 public:
  template <Adapter A>
  void add();

  template <Adapter A>
  void add_peer(const Route<typename A::Input>& peer) {
    named(A::name).peers.push_back(erase(peer));
  }

  // All of them if no name is given. Throws InputError for a name that is not registered.
  [[nodiscard]] std::vector<const Workload*> select(const std::vector<std::string>& names) const;

 private:
  template <class Input>
  static const Input& typed(const Workload::Input& input) {
    return std::any_cast<const Input&>(input);
  }

  template <class Input>
  static Route<Workload::Input> erase(const Route<Input>& route) {
    Route<Workload::Input> erased{
        route.name, route.side,
        [prepare = route.prepare](Context& context, const Workload::Input& input) {
          return prepare(context, typed<Input>(input));
        },
        route.stages, route.settings};
    erased.is_cuda_only = route.is_cuda_only;
    if (route.declines) {
      erased.declines = [declines = route.declines](const Workload::Input& input) {
        return declines(typed<Input>(input));
      };
    }
    return erased;
  }

  void insert(Workload workload);
  Workload& named(std::string_view name);

  std::vector<Workload> workloads_;
};

template <Adapter A>
void Registry::add() {
  using Input = typename A::Input;
  Workload workload{A::name};
  workload.generate = A::generate;
  workload.from_json = [](const Json& json) {
    auto input = json.get<Input>();
    if constexpr (requires { &A::is_valid; }) {
      if (!A::is_valid(input)) {
        throw InputError("the adapter's is_valid refuses this input");
      }
    }
    return input;
  };
  workload.to_json = [](const std::any& input) { return Json(typed<Input>(input)); };
  workload.reference = [](const std::any& input) { return A::reference(typed<Input>(input)); };
  for (const Route<Input>& route : A::routes()) {
    workload.routes.push_back(erase(route));
  }
  if constexpr (requires { &A::work; }) {
    workload.unit = A::unit;
    workload.work = [](const std::any& input) { return A::work(typed<Input>(input)); };
  }
  workload.emulator_cost = workload.work;
  if constexpr (requires { &A::emulator_cost; }) {
    workload.emulator_cost = [](const std::any& input) {
      return A::emulator_cost(typed<Input>(input));
    };
  }
  if constexpr (requires { &A::from_file; }) {
    workload.from_file = A::from_file;
  }
  if constexpr (requires { &A::shapes; }) {
    std::vector<std::string> all;
    std::ranges::transform(workload.routes, std::back_inserter(all), &Route<std::any>::name);
    for (const Shape<Input>& shape : A::shapes()) {
      workload.shapes.push_back({shape.name, shape.make, shape.routes.empty() ? all : shape.routes,
                                 shape.is_large, shape.is_sampled});
    }
  }
  if constexpr (requires { &A::demand; }) {
    workload.demand = [](const std::any& input) { return A::demand(typed<Input>(input)); };
  }
  if constexpr (requires { &A::ladders; }) {
    for (const Ladder<Input>& ladder : A::ladders()) {
      workload.ladders.push_back(
          {ladder.name, ladder.make, ladder.route, ladder.least_power, ladder.most_power});
    }
  }
  insert(std::move(workload));
}

}  // namespace lockstep
