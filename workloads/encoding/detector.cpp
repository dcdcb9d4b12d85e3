#include <algorithm>
#include <vector>

#include <lockstep/encoding.hpp>
#include <lockstep/encoding_reference.hpp>

#include "gpu/encoding/verdict.hpp"
#include "workloads/encoding/engines.hpp"

namespace lockstep::encoding {

// The last reach_bytes of what was fed wait for their context. They are held, with as many before.
struct Detector::State {
  // The facts of [facts.size, own_end) in the file, of which `bytes` start at `file_offset`.
  [[nodiscard]] Facts survey(ByteView bytes, std::uint64_t file_offset,
                             std::uint64_t own_end) const {
    if (own_end <= facts.size) {
      return {};
    }
    const Piece piece{bytes, facts.size - file_offset, own_end - file_offset, file_offset};
    return encoding::survey(*context, piece);
  }

  void survey_all_but_the_end(ByteView bytes, std::uint64_t file_offset) {
    const std::uint64_t end = file_offset + bytes.size();
    merge(facts, survey(bytes, file_offset, end - std::min(end, reach_bytes)));
  }

  [[nodiscard]] bool is_reference() const {
    return context->settings().backend == Backend::reference;
  }

  Context* context;
  Facts facts{};
  std::uint64_t fed = 0;
  std::vector<std::uint8_t> held{};
  std::optional<Backend> ran{};
};

Detector::Detector(Context& context) : state_(std::make_unique<State>(State{&context})) {}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

void Detector::feed(ByteView part) {
  constexpr std::size_t seam_bytes = 2 * reach_bytes;
  State& state = *state_;
  Context::require_host_memory(std::as_bytes(part));
  state.context->begin_call({});
  if (state.is_reference()) {
    state.held.insert(state.held.end(), part.begin(), part.end());
    return;
  }

  // Only the seam is copied; the rest of the part is surveyed where it lies.
  const std::uint64_t held_offset = state.fed - state.held.size();
  const ByteView start = part.first(std::min(part.size(), seam_bytes));
  state.held.insert(state.held.end(), start.begin(), start.end());
  state.survey_all_but_the_end(state.held, held_offset);
  if (part.size() > seam_bytes) {
    state.survey_all_but_the_end(part, state.fed);
    state.ran = state.ran.value_or(state.context->ran()) == state.context->ran()
                    ? state.context->ran()
                    : Backend::split;
    state.held.assign(part.end() - seam_bytes, part.end());
  } else if (state.held.size() > seam_bytes) {
    state.held.erase(state.held.begin(), state.held.end() - seam_bytes);
  }
  state.fed += part.size();
}

Backend Detector::ran() const { return state_->ran.value_or(state_->context->ran()); }

Report Detector::report() const {
  const State& state = *state_;
  state.context->begin_call({});
  if (state.is_reference()) {
    return reference::classify(state.held);
  }
  Facts facts = state.facts;
  merge(facts, state.survey(state.held, state.fed - state.held.size(), state.fed));
  return Verdict(facts).report();
}

}  // namespace lockstep::encoding
