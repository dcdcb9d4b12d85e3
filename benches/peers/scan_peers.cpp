#include "benches/peers/peers.hpp"

#include "benches/peers/regex_engine.hpp"
#include "gpu/runtime/load_symbol.hpp"
#include "oracles/workloads/scan.hpp"

namespace lockstep::benches {
namespace {

using adapters::ScanInput;

FindAll compiled(const char* module, const std::string& expression) {
  FindAll find_all;
  reinterpret_cast<decltype(&lockstep_compile_regex)>(
      load_symbol(module, "lockstep_compile_regex"))(expression, find_all);
  return find_all;
}

// On one core.
[[maybe_unused]] Route<ScanInput> regex_peer(const char* name, const char* module) {
  const auto prepare = [module](Context& /*context*/, const ScanInput& input) {
    const FindAll find_all = compiled(module, input.equivalent_regex);
    const auto spans = std::make_shared<std::vector<scan::Span>>();
    return Trial{[=, &input] {
                   spans->clear();
                   find_all(input.text, *spans);
                 },
                 [=, &input] {
                   Output output;
                   return add_stages(output, input, *spans);
                 }};
  };
  return {name, Side::host, prepare, {"starts", "ends"}};
}

}  // namespace

void add_scan_peers([[maybe_unused]] Registry& registry) {
#ifdef LOCKSTEP_RE2_ENGINE
  registry.add_peer<adapters::ScanAdapter>(regex_peer("re2", LOCKSTEP_RE2_ENGINE));
#endif
#ifdef LOCKSTEP_HYPERSCAN_ENGINE
  registry.add_peer<adapters::ScanAdapter>(regex_peer("hyperscan", LOCKSTEP_HYPERSCAN_ENGINE));
#endif
}

}  // namespace lockstep::benches
