#include "benches/peers/aligners.hpp"

#include <edlib.h>
#include <parasail.h>

#include <algorithm>
#include <memory>

namespace lockstep::benches {
namespace {

using similarity::ByteView;
using similarity::Costs;
using similarity::Score;

const char* text_of(ByteView bytes) { return reinterpret_cast<const char*>(bytes.data()); }
int length_of(ByteView bytes) { return static_cast<int>(bytes.size()); }

// Our own table, since parasail's differ in X, B and Z.
struct Table {
  explicit Table(const Costs& costs) {
    const int size = costs.matrix ? similarity::Matrix::max_classes : 256;
    for (int candidate = 0; candidate < size; ++candidate) {
      for (int query = 0; query < size; ++query) {
        const int by_equality = query == candidate ? costs.match : -costs.mismatch;
        scores.push_back(costs.matrix ? costs.matrix->scores.at(query).at(candidate) : by_equality);
      }
    }
    for (std::size_t byte = 0; byte < classes.size(); ++byte) {
      classes.at(byte) = costs.matrix ? costs.matrix->class_of.at(byte) : static_cast<int>(byte);
    }
    matrix.name = "lockstep";
    matrix.matrix = scores.data();
    matrix.mapper = classes.data();
    matrix.size = matrix.length = size;
    matrix.max = std::ranges::max(scores);
    matrix.min = std::ranges::min(scores);
    matrix.type = PARASAIL_MATRIX_TYPE_SQUARE;
  }

  std::vector<int> scores;
  std::array<int, 256> classes{};
  parasail_matrix_t matrix{};
};

Score take_score(parasail_result_t* result) {
  const Score score = parasail_result_get_score(result);
  parasail_result_free(result);
  return score;
}

}  // namespace

Aligner edlib_aligner() {
  return [](ByteView query) {
    return [query](ByteView candidate) {
      const EdlibAlignResult result =
          edlibAlign(text_of(query), length_of(query), text_of(candidate), length_of(candidate),
                     edlibDefaultAlignConfig());
      const Score distance = result.editDistance;
      edlibFreeAlignResult(result);
      return distance;
    };
  };
}

Aligner parasail_aligner(const Costs& costs, Parasail method) {
  const auto table = std::make_shared<Table>(costs);
  const bool is_local = costs.measure == similarity::Measure::local;
  const int open = costs.gap_open;
  const int extend = costs.gap_extend;
  if (method == Parasail::plain) {
    return [=](ByteView query) {
      return [=](ByteView candidate) {
        return take_score((is_local ? parasail_sw : parasail_nw)(
            text_of(candidate), length_of(candidate), text_of(query), length_of(query), open,
            extend, &table->matrix));
      };
    };
  }
  parasail_pfunction_t* align =
      is_local ? parasail_sw_scan_profile_16 : parasail_nw_scan_profile_16;
  if (method == Parasail::striped) {
    align = is_local ? parasail_sw_striped_profile_16 : parasail_nw_striped_profile_16;
  } else if (method == Parasail::striped_8) {
    align = is_local ? parasail_sw_striped_profile_sat : parasail_nw_striped_profile_sat;
  }
  return [=](ByteView query) {
    const auto create =
        method == Parasail::striped_8 ? parasail_profile_create_sat : parasail_profile_create_16;
    const std::shared_ptr<parasail_profile_t> profile(
        create(text_of(query), length_of(query), &table->matrix), parasail_profile_free);
    return [=](ByteView candidate) {
      return take_score(
          align(profile.get(), text_of(candidate), length_of(candidate), open, extend));
    };
  };
}

}  // namespace lockstep::benches
