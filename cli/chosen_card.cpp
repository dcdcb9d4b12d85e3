#include "cli/chosen_card.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "oracles/backends.hpp"
#include "oracles/worker.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* variable = "CUDA_VISIBLE_DEVICES";

std::optional<int> chosen;

[[noreturn]] void throw_missing(int number, std::string_view reason) {
  throw Unavailable(fmt::format("card {} is required, but cannot run: {}", number, reason));
}

std::optional<std::string> why_missing(int number, CardTest test) {
  if (test == CardTest::opens) {
    return oracles::why_unavailable({.backend = Backend::cuda, .card = number});
  }
  try {
    const int count = gpu::card_count();
    return number < count ? std::nullopt : std::optional(fmt::format("CUDA shows {}", count));
  } catch (const Unavailable& missing) {
    return missing.what();
  }
}

}  // namespace

std::string only_card(int number, const char* visible) {
  if (visible == nullptr) {
    return std::to_string(number);
  }
  std::istringstream cards(visible);
  std::string card;
  for (int index = 0; index <= number; ++index) {
    if (!std::getline(cards, card, ',')) {
      throw_missing(number, fmt::format("{} names only {}", variable, index));
    }
  }
  return card;
}

void choose_card(int number, CardTest test) {
  const std::string card = only_card(number, std::getenv(variable));
  // CUDA reads the variable once, and does not survive a fork, so another process asks. It has the
  // whole list, since an invalid entry hides those after it.
  oracles::Worker worker(
      [&](const Json& /*request*/, const oracles::Worker::Reply& reply) {
        const auto reason = why_missing(number, test);
        reply(reason ? Json{{"lost", *reason}} : Json::object());
      },
      true);
  worker.send({}, std::chrono::minutes(1));
  if (const Json reply = worker.receive(); reply.contains("lost")) {
    throw_missing(number, reply["lost"].get<std::string>());
  }
  setenv(variable, card.c_str(), 1);
  chosen = number;
}

std::optional<int> chosen_card() { return chosen; }

}  // namespace lockstep::cli
