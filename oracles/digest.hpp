#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <lockstep/json.hpp>

namespace lockstep::oracles {

// In lower-case hexadecimal.
std::string sha256(std::span<const std::byte> bytes);

// The SHA-256 of the value as CBOR with sorted keys, so that spelling and spacing do not count.
std::string digest(const Json& value);

}  // namespace lockstep::oracles
