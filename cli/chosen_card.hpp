// --device. The other cards are hidden from CUDA, which also binds workers and a user's own calls.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lockstep::cli {

// Opening a card shows that it is not busy or broken, but waits for a context.
enum class CardTest : std::uint8_t { is_present, opens };

// Makes that card the process's card 0, or throws Unavailable. Call before CUDA starts.
void choose_card(int number, CardTest test);
// As the user numbers it.
std::optional<int> chosen_card();

// The CUDA_VISIBLE_DEVICES that leaves only one of the cards that `visible` does. Null is unset.
std::string only_card(int number, const char* visible);

}  // namespace lockstep::cli
