#include "oracles/digest.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

#include <lockstep/error.hpp>

#include "oracles/json_reals.hpp"

namespace lockstep::oracles {

std::string sha256(std::span<const std::byte> bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data()) ==
      nullptr) {
    throw Unavailable("OpenSSL could not compute SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

std::string digest(const Json& value) {
  const std::vector<std::uint8_t> cbor =
      has_non_finite(value) ? Json::to_cbor(tagged(value)) : Json::to_cbor(value);
  return sha256(std::as_bytes(std::span(cbor)));
}

}  // namespace lockstep::oracles
