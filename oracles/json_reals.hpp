// JSON text has no NaN or infinity, and nlohmann's CBOR has only one NaN. In files and messages
// they are therefore tagged: {"$float": "inf"}, "-inf", "nan", or "nan:" and a double's bits in
// hex.
#pragma once

#include <lockstep/json.hpp>

namespace lockstep::oracles {

bool has_non_finite(const Json& root);
Json tagged(Json root);
// Throws InputError for a tag that names no such value.
Json untagged(Json root);

// As ==, but floating-point numbers by their bits: a NaN is itself, and -0 is not 0.
bool are_identical(const Json& a, const Json& b);

}  // namespace lockstep::oracles
