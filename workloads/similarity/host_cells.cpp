// Whole cells on the host, in lanes of 8, 16 or 32 bits.
#include <algorithm>

#include "gpu/runtime/host_vectors.hpp"
#include "workloads/similarity/host_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/similarity/host_cells.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define LOCKSTEP_RULE HWY_INLINE
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace lockstep::similarity::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "gpu/similarity/gotoh-inl.hpp"

#include "workloads/similarity/vector_cells-inl.hpp"

#include "workloads/similarity/side_by_side-inl.hpp"
#include "workloads/similarity/striped-inl.hpp"

template <template <Mode, class> class Driver, class Lane>
void run_in_mode(const Group& group, Buffers& buffers) {
  using D = hn::ScalableTag<Lane>;
  if (group.recurrence->mode == Mode::linear) {
    Driver<Mode::linear, D>::run(group, buffers);
  } else if (group.recurrence->mode == Mode::affine) {
    Driver<Mode::affine, D>::run(group, buffers);
  } else {
    Driver<Mode::local, D>::run(group, buffers);
  }
}

template <template <Mode, class> class Driver>
void run(const Group& group, Buffers& buffers) {
  if (group.lane_bytes == 1) {
    Driver<Mode::local, hn::ScalableTag<std::uint8_t>>::run(group, buffers);
    return;
  }
  (group.lane_bytes == 2 ? run_in_mode<Driver, std::uint16_t>
                         : run_in_mode<Driver, std::uint32_t>)(group, buffers);
}

// An Intel core takes two maxima of 32 bytes in a cycle, but only one of 64.
void run_side_by_side(const Group& group, Buffers& buffers) {
#if HWY_TARGET <= HWY_AVX3
  using Half = hn::Half<hn::ScalableTag<std::uint8_t>>;
  if (group.lane_bytes == 1 && group.held.size() <= hn::Lanes(Half())) {
    SideBySide<Mode::local, Half>::run(group, buffers);
    return;
  }
#endif
  run<SideBySide>(group, buffers);
}

Kernels kernels() {
  return {hn::MaxLanes(hn::ScalableTag<std::uint8_t>()), run_side_by_side, run<Striped>};
}

}  // namespace
}  // namespace lockstep::similarity::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::similarity::on_host {

HWY_EXPORT(kernels);

Kernels cell_kernels(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(kernels)[vector_dispatch_index(vectors)]();
}

}  // namespace lockstep::similarity::on_host
#endif
