// The part of adapter.hpp for the one file that registers a program's adapters.
#pragma once

#include <lockstep/workload.hpp>

namespace lockstep::detail {
namespace {

// Each mistake gives one short error, and nothing that follows from it.
template <class A>
constexpr bool is_sound() {
  constexpr bool has_input = requires { typename A::Input; };
  static_assert(has_input, "an adapter needs a type named Input");
  if constexpr (has_input) {
    using Input = typename A::Input;
    constexpr bool has_name = requires { std::string(A::name); };
    constexpr bool is_saved = requires(Input& input, Json& json) {
      json = input;
      json.get_to(input);
    };
    constexpr bool generates = requires(Choices& choices) {
      { A::generate(choices) } -> std::same_as<Input>;
    };
    constexpr bool has_reference = requires(const Input& input) {
      { A::reference(input) } -> std::same_as<Output>;
    };
    constexpr bool runs = HasRun<A> || (requires { &A::routes; } && !requires { &A::run; });
    constexpr bool has_unit = !requires { &A::work; } || requires { std::string(A::unit); };
    static_assert(has_name, "an adapter needs: static constexpr const char* name");
    static_assert(is_saved, "Input needs LOCKSTEP_FIELDS(Input, ...), or to_json and from_json");
    static_assert(generates, "an adapter needs: static Input generate(lockstep::Choices&)");
    static_assert(has_reference,
                  "an adapter needs: static lockstep::Output reference(const Input&)");
    static_assert(
        runs, "an adapter needs: static lockstep::Output run(lockstep::gpu::Job&, const Input&)");
    static_assert(has_unit, "an adapter with work() needs: static constexpr const char* unit");
    return has_name && is_saved && generates && has_reference && runs && has_unit;
  }
  return false;
}

template <class A>
struct WithRun : A {
  using Input = typename A::Input;

  static std::vector<Route<Input>> routes() {
    std::vector<Route<Input>> all;
    if constexpr (requires { &A::routes; }) {
      all = A::routes();
    }
    if constexpr (HasRun<A>) {
      all.push_back({"run", Side::device, in_one_step([](Context& context, const Input& input) {
                       return gpu::kernels<RunTable<A>>(context.device())
                           .run(context.stream(), context.workspace(), &input);
                     })});
    }
    for (Route<Input>& route : all) {
      route.is_cuda_only = route.is_cuda_only || LOCKSTEP_CUDA_ONLY;
    }
    return all;
  }
};

struct Enrolment {
  static std::vector<void (*)(Registry&)>& all() {
    static std::vector<void (*)(Registry&)> adders;
    return adders;
  }

  static const Registry& registry() {
    static const Registry made = [] {
      if (all().empty()) {
        throw InputError("no adapter of this program ends with LOCKSTEP_WORKLOAD(...)");
      }
      Registry registry;
      for (const auto add : all()) {
        add(registry);
      }
      return registry;
    }();
    return made;
  }

  template <class A>
  static const Workload& find() {
    if constexpr (is_sound<A>()) {
      static_cast<void>(is_enrolled<A>);
      return *registry().select({std::string(A::name)}).front();
    }
    throw InputError("the adapter is unsound");
  }

  // Before main().
  template <class A>
  static inline const bool is_enrolled =
      all().emplace_back([](Registry& registry) { registry.add<WithRun<A>>(); }) != nullptr;
};

}  // namespace
}  // namespace lockstep::detail

#define LOCKSTEP_WORKLOAD(A)                             \
  template <>                                            \
  const lockstep::Workload& lockstep::workload_of<A>() { \
    return lockstep::detail::Enrolment::find<A>();       \
  }
