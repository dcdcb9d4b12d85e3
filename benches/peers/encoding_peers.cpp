#include "benches/peers/peers.hpp"

#include <lockstep/placed.hpp>

#include "benches/peers/cub_histogram.hpp"
#include "oracles/workloads/encoding.hpp"

namespace lockstep::benches {

#ifdef LOCKSTEP_WITH_CUDA

namespace {

Trial prepare_cub(Context& context, const adapters::EncodingInput& input) {
  struct Arrays {
    Placed<std::uint8_t> bytes;
    Placed<std::uint32_t> bins;
    gpu::Buffer<std::byte> scratch;
  };
  const auto arrays = std::make_shared<Arrays>(
      Arrays{{context, gpu::Memory::device, input.bytes},
             Placed<std::uint32_t>::poisoned(context, gpu::Memory::device, 256),
             {}});
  const auto call = [arrays, &context] {
    return cub_histogram(context.stream().handle(), arrays->scratch.span(), arrays->bytes.span(),
                         arrays->bins.span().data());
  };
  arrays->scratch = {context.device(), call()};
  return {call, [arrays] {
            const std::vector<std::uint32_t> bins = arrays->bins.values();
            return Output().add("histogram", std::vector<std::uint64_t>(bins.begin(), bins.end()));
          }};
}

}  // namespace

void add_encoding_peers(Registry& registry) {
  registry.add_peer<adapters::EncodingAdapter>({"cub", Side::device, prepare_cub, {"histogram"}});
}

#else

void add_encoding_peers(Registry& /*registry*/) {}

#endif

}  // namespace lockstep::benches
