#include "reports/writers/peer_ratios.hpp"

#include <algorithm>

namespace lockstep::reports {

Ratios peer_ratios(const benches::Run& run) {
  Ratios ratios{"Speed over that of the fastest peer"};
  for (const benches::Row& peer : run.rows) {
    const benches::Row wanted{peer.workload, peer.shape, peer.backend, peer.rival};
    const benches::Row* ours = run.find(wanted.name());
    if (ours == nullptr || ours->state != benches::State::timed ||
        peer.state != benches::State::timed) {
      continue;
    }
    const Ratios::Bar bar{ours->name(), peer.route, peer.seconds() / ours->seconds()};
    const auto earlier = std::ranges::find(ratios.bars, bar.row, &Ratios::Bar::row);
    if (earlier == ratios.bars.end()) {
      ratios.bars.push_back(bar);
    } else if (bar.ratio < earlier->ratio) {
      *earlier = bar;
    }
  }
  return ratios;
}

}  // namespace lockstep::reports
