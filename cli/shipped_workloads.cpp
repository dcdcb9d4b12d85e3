#include "benches/peers/peers.hpp"
#include "cli/commands.hpp"
#include "oracles/workloads/directives.hpp"
#include "oracles/workloads/encoding.hpp"
#include "oracles/workloads/scan.hpp"
#include "oracles/workloads/similarity.hpp"
#include "oracles/workloads/trace.hpp"

namespace lockstep::cli {

const Registry& shipped_workloads() {
  static const Registry registry = [] {
    Registry all;
    all.add<adapters::DirectivesAdapter>();
    all.add<adapters::EncodingAdapter>();
    all.add<adapters::ScanAdapter>();
    all.add<adapters::SimilarityAdapter>();
    all.add<adapters::TraceAdapter>();
    benches::add_directives_peers(all);
    benches::add_encoding_peers(all);
    benches::add_scan_peers(all);
    benches::add_similarity_peers(all);
    return all;
  }();
  return registry;
}

}  // namespace lockstep::cli
