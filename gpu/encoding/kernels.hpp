// What the host may put on a stream. Every array is in memory that kernels can reach.
#pragma once

#include <cstdint>
#include <span>

#include <lockstep/buffer.hpp>

#include "gpu/encoding/facts.hpp"
#include "gpu/runtime/batch.hpp"

namespace lockstep::encoding {

struct BatchKernels {
  static constexpr const char* library = "lockstep_encoding_kernels";

  // The other kernels trust their offsets.
  void (*survey_offsets)(gpu::Stream&, const Batch&, OffsetSurvey*);
};

struct SurveyKernels {
  static constexpr const char* library = BatchKernels::library;

  // Merges into `total`.
  void (*survey)(gpu::Stream&, const Piece&, Facts* total);
  void (*judge)(gpu::Stream&, const Facts* total, Report* report);
  void (*classify_batch)(gpu::Stream&, gpu::Workspace&, const Batch&, Report* reports);
};

struct HistogramKernels {
  static constexpr const char* library = BatchKernels::library;

  // Both add to what is there.
  void (*count)(gpu::Stream&, ByteView, Histogram* total);
  void (*count_batch)(gpu::Stream&, const Batch&, Histogram* totals);
  void (*classify)(gpu::Stream&, std::span<const Histogram>, Encoding* classes);
};

}  // namespace lockstep::encoding
