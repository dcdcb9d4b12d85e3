#pragma once

#include "gpu/runtime/batch.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/transfers.hpp"

namespace lockstep::gpu {

// A kernel library's build of survey_offsets().
using SurveyOffsetsKernel = void (*)(Stream&, const Batch&, OffsetSurvey*);

// Checks resident offsets on the device, and cuts the bytes down to those of the files. The host
// looks at the offsets only to say what is wrong.
inline Batch checked(Context& context, const Batch& batch, SurveyOffsetsKernel kernel) {
  OffsetSurvey survey{};
  produce(context, std::span(&survey, 1),
          [&](std::span<OffsetSurvey> out) { kernel(context.stream(), batch, out.data()); });
  if (survey.is_bad != 0) {
    check_offsets(download(context, batch.offsets), batch.bytes.size());
  }
  return {batch.bytes.subspan(survey.first, survey.last - survey.first), batch.offsets,
          survey.first};
}

}  // namespace lockstep::gpu
