// The two fast engines. Their callers have checked the sizes of the results, and that there is
// work.
#pragma once

#include <span>

#include <lockstep/context.hpp>

#include "gpu/encoding/facts.hpp"

namespace lockstep::encoding {

// A whole call, on the context's back end, for a piece that the host can read.
Facts survey(Context& context, const Piece& piece);

namespace on_host {
Facts survey(Context& context, const Piece& piece);
void classify(Context& context, const Files& files, std::span<Report> reports);
void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms);
}  // namespace on_host

namespace on_device {
Facts survey(Context& context, const Piece& piece);
void classify(Context& context, const Files& files, std::span<Report> reports);
void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms);
void classify_histograms(Context& context, std::span<const Histogram> histograms,
                         std::span<Encoding> classes);
}  // namespace on_device

}  // namespace lockstep::encoding
