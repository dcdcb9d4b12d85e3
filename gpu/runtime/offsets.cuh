#pragma once

#include "gpu/runtime/batch.hpp"
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/offsets.hpp"

namespace lockstep::gpu {

struct SurveyOffsets {
  __device__ void operator()(std::uint64_t index) const {
    if (is_bad_offset(batch.offsets, index, batch.bytes.size())) {
      atomicOr(&survey->is_bad, 1U);
    }
    if (index == 0) {
      survey->first = batch.offsets.front();
      survey->last = batch.offsets.back();
    }
  }
  Batch batch;
  OffsetSurvey* survey;
};

inline void survey_offsets(Stream& stream, const Batch& batch, OffsetSurvey* survey) {
  const Phase phase(stream, "check_offsets");
  stream.fill_bytes(std::span(survey, 1), 0);
  for_each(stream, batch.offsets.size(), SurveyOffsets{batch, survey});
}

}  // namespace lockstep::gpu
