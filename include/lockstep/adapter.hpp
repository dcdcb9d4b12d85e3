// For an adapter that lockstep_add_workloads builds. docs/your-kernel.md walks through one.
//
// The adapter is a header that is compiled three times: for the card and for the emulator, each
// after the kernels and with LOCKSTEP_KERNELS defined, and for the harness.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <lockstep/choices.hpp>
#include <lockstep/route.hpp>

namespace lockstep {

struct Workload;
namespace gpu {
class Job;
}

// Defined by LOCKSTEP_WORKLOAD.
template <class A>
const Workload& workload_of();

namespace detail {

template <class A>
concept HasRun = requires(gpu::Job& job, const typename A::Input& input) {
  { A::run(job, input) } -> std::same_as<Output>;
};

#ifdef LOCKSTEP_KERNEL_LIBRARY
template <class A>
struct RunTable {
  static constexpr const char* library = LOCKSTEP_KERNEL_LIBRARY;
  Output (*run)(gpu::Stream&, gpu::Workspace&, const void* input);
};
#endif

}  // namespace detail
}  // namespace lockstep

// LOCKSTEP_FIELDS(Input, a, b), inside Input, names what is saved of it. LOCKSTEP_WORKLOAD(A), at
// global scope, registers an adapter.
#ifdef LOCKSTEP_KERNELS
#include <lockstep/detail/adapter_on_device.hpp>
#else
#include <lockstep/json.hpp>
#define LOCKSTEP_FIELDS(Type, ...) NLOHMANN_DEFINE_TYPE_INTRUSIVE(Type, __VA_ARGS__)
#ifdef LOCKSTEP_KERNEL_LIBRARY
#include <lockstep/detail/adapter_in_harness.hpp>
#else
#define LOCKSTEP_WORKLOAD(A) \
  template <>                \
  const lockstep::Workload& lockstep::workload_of<A>();
#endif
#endif
