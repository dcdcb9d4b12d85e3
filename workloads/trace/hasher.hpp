#pragma once

#include <openssl/types.h>

#include <memory>
#include <span>
#include <string_view>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// OpenSSL's SHA-256. Starting one costs more than a short hash, so each can be used again.
class Hasher {
 public:
  Hasher();

  Hasher& add(std::span<const std::byte> bytes);
  Hasher& add(std::span<const std::uint8_t> bytes) { return add(std::as_bytes(bytes)); }
  Hasher& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }
  // Of all since the last.
  Digest take();

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
};

// This thread's, for a hash that is finished before anything else runs.
Hasher& own_hasher();

// For a mode other than serial.
Digest root_of(DigestMode mode, Stage stage, std::span<const Digest> leaves);

}  // namespace lockstep::trace
