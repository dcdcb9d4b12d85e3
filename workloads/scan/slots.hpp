#pragma once

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/scan/tables.hpp"

namespace lockstep::scan {

// The values of a program's slots on the paths of one attempt. Equal values have one Id, and that
// of all zeros is 0.
class Slots {
 public:
  using Id = std::uint32_t;

  explicit Slots(std::size_t count) : count_(count), values_(count) {}

  void clear() {
    values_.resize(count_);
    if (!by_hash_.empty()) {
      by_hash_ = {};
    }
  }

  [[nodiscard]] Offset get(Id id, std::size_t slot) const { return values_[id * count_ + slot]; }

  template <class Edit>
  Id change(Id id, const Edit& edit) {
    const auto fresh = static_cast<Id>(values_.size() / count_);
    values_.resize(values_.size() + count_);
    std::ranges::copy(row(id), row(fresh).begin());
    edit(row(fresh));
    const Id same = first_like(fresh);
    if (same != fresh) {
      values_.resize(values_.size() - count_);
    }
    return same;
  }

 private:
  static constexpr Id few = 16;  // most attempts have no more, and need no table

  std::span<Offset> row(Id id) { return std::span(values_).subspan(id * count_, count_); }

  Id first_like(Id fresh) {
    const auto is_same = [&](Id id) {
      return std::ranges::mismatch(row(id), row(fresh)).in1 ==
             row(id).end();  // quicker than memcmp
    };
    for (Id id = 0; id < few; ++id) {
      if (is_same(id)) {
        return id;
      }
    }
    const std::size_t hash = boost::hash_range(row(fresh).begin(), row(fresh).end());
    for (auto [found, end] = by_hash_.equal_range(hash); found != end; ++found) {
      if (is_same(found->second)) {
        return found->second;
      }
    }
    return by_hash_.emplace(hash, fresh)->second;
  }

  std::size_t count_;
  std::vector<Offset> values_;
  std::unordered_multimap<std::size_t, Id> by_hash_;
};

}  // namespace lockstep::scan
