#include "gpu/emulator/race_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "gpu/emulator/coordinates.hpp"

namespace lockstep::emulator {
namespace {

// A thread that spins on a plain read never gives way, so its race cannot wait for that.
constexpr unsigned max_accesses_after_guess = 64;

// For an earlier access that is not a plain write.
bool conflict(AccessKind earlier, AccessKind later) {
  return later == AccessKind::write ||
         (earlier == AccessKind::read && later == AccessKind::strong_write) ||
         (earlier == AccessKind::strong_write && later == AccessKind::read);
}

// The fewer kinds of synchronisation can order two accesses, the more the pair is worth keeping.
int separation(const Access& a, const Access& b) {
  if (a.block != b.block) {
    return 3;
  }
  if (a.thread / warp_lanes != b.thread / warp_lanes) {
    return 2;
  }
  return a.thread != b.thread ? 1 : 0;
}

Shadow& shadow_for(const Thread& thread, Region& region) {
  return region.is_shared() ? region.copies[thread.block->slot].shadow : region.shadow;
}

}  // namespace

bool RaceChecker::check(const Thread& thread, Region& region, const void* address,
                        std::size_t bytes, AccessKind kind) {
  accesses_after_guess_ = guesses_.empty() ? 0 : accesses_after_guess_ + 1;
  if (accesses_after_guess_ > max_accesses_after_guess) {
    report(thread, guesses_.front());
  }
  Shadow& shadow = shadow_for(thread, region);
  bool fresh = true;
  for (std::size_t offset = region.offset_of(address), end = offset + bytes; offset < end;) {
    const std::size_t length =
        std::min(end - offset, Shadow::page_bytes - offset % Shadow::page_bytes);
    const std::span<History> histories = shadow.at(offset, length);
    const std::size_t step = histories.size() == length ? 1 : 4;
    for (History& history : histories) {
      const Access& last =
          history.write.kind != AccessKind::none ? history.write : history.others[0];
      if (region.is_shared() && last.block != thread.block->index) {
        history = {};  // of the block that had this slot before
      }
      fresh = fresh && last.kind == AccessKind::none;
      check_history(thread, history, region, region.bytes.subspan(offset, step), kind);
      offset += step;
    }
  }
  return fresh;
}

inline void RaceChecker::check_history(const Thread& thread, History& history, const Region& region,
                                       std::span<const std::byte> bytes, AccessKind kind) {
  const auto unseen = [&](const Access& earlier) {
    return earlier.kind != AccessKind::none && !ordering_->sees(thread, earlier);
  };
  if (unseen(history.write)) {
    const Race race{&region, bytes.data(), kind, history.write};
    if (kind != AccessKind::write) {
      report(thread, race);
    }
    std::ranges::copy(bytes,
                      overwrites_.emplace_back(Overwrite{race, bytes.size(), {}}).old.begin());
  }
  for (const Access& other : history.others) {
    if (conflict(other.kind, kind) && unseen(other)) {
      const Race race{&region, bytes.data(), kind, other};
      if (kind != AccessKind::read) {
        report(thread, race);
      }
      guesses_.push_back(race);
    }
  }

  // Strong writes to a word have one order, so whatever follows this one follows the earlier ones.
  for (Access& other : history.others) {
    if (kind == AccessKind::strong_write && other.kind == AccessKind::strong_write) {
      other = {};
    }
  }

  const Access now = ordering_->stamp(thread, kind);
  auto& [first, second] = history.others;
  const auto superseded = [&](const Access& earlier) {
    return earlier.kind == AccessKind::none || (earlier.kind == now.kind && !unseen(earlier));
  };
  if (kind == AccessKind::write) {
    history = {now, {}};
  } else if (superseded(first)) {
    first = now;
  } else if (!unseen(second) || (now.kind != first.kind && now.kind != second.kind) ||
             separation(first, now) >= separation(first, second)) {
    second = now;
  }
}

void RaceChecker::excuse_read(const Thread& thread, Region& region, const void* address,
                              std::size_t bytes) {
  const std::size_t offset = region.offset_of(address);
  std::erase_if(guesses_,
                [&](const Race& race) { return region.offset_of(race.address) - offset < bytes; });
  for (History& history : shadow_for(thread, region).at(offset, bytes)) {
    for (Access& other : history.others) {
      if (other.kind == AccessKind::read && other.block == thread.block->index &&
          other.thread == thread.index) {
        other.kind = AccessKind::strong_read;
      }
    }
  }
}

void RaceChecker::settle_overwrites(const Thread& thread) {
  for (const auto& [race, bytes, old] : std::exchange(overwrites_, {})) {
    if (std::memcmp(old.data(), race.address, bytes) != 0) {
      report(thread, race);
    }
  }
}

void RaceChecker::report(const Thread& thread, const Race& race) const {
  throw Fault{
      &thread,
      fmt::format("race: {} at {} is not ordered with the {} by {}", name(race.kind),
                  race.region->describe(race.address), name(race.earlier.kind),
                  describe_thread(launch_->shape(), race.earlier.block, race.earlier.thread))};
}

}  // namespace lockstep::emulator
