#include "oracles/digest.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <memory>
#include <ostream>

#include <lockstep/error.hpp>

#include "oracles/json_reals.hpp"

namespace lockstep::oracles {
namespace {

// Hashes what is written to it, so that a large input need not be held twice more.
class HashingBuffer final : public std::streambuf {
 public:
  HashingBuffer() { expect_success(state_ ? EVP_DigestInit(state_.get(), EVP_sha256()) : 0); }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    expect_success(EVP_DigestFinal(state_.get(), hash.data(), nullptr));
    return fmt::format("{:02x}", fmt::join(hash, ""));
  }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    expect_success(EVP_DigestUpdate(state_.get(), bytes, count));
    return count;
  }

  int_type overflow(int_type byte) override {
    const char letter = traits_type::to_char_type(byte);
    xsputn(&letter, 1);
    return byte;
  }

  static void expect_success(int status) {
    if (status != 1) {
      throw Unavailable("OpenSSL could not compute SHA-256");
    }
  }

  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

}  // namespace

std::string sha256(std::span<const std::byte> bytes) {
  HashingBuffer hash;
  hash.sputn(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  return hash.finish();
}

std::string digest(const Json& value) {
  HashingBuffer hash;
  std::ostream out(&hash);
  out.exceptions(std::ios::badbit);
  has_non_finite(value) ? Json::to_cbor(tagged(value), out) : Json::to_cbor(value, out);
  return hash.finish();
}

}  // namespace lockstep::oracles
