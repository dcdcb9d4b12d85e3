#include "benches/peers/peers.hpp"
#include "cli/commands.hpp"
#include "oracles/workloads/encoding.hpp"

namespace lockstep::cli {

const Registry& shipped_workloads() {
  static const Registry registry = [] {
    Registry all;
    all.add<adapters::EncodingAdapter>();
    benches::add_peers(all);
    return all;
  }();
  return registry;
}

}  // namespace lockstep::cli
