#include "workloads/trace/hasher.hpp"

#include <openssl/evp.h>

#include <bit>

#include <lockstep/error.hpp>

#include "gpu/trace/records.hpp"

namespace lockstep::trace {
namespace {

static_assert(std::endian::native == std::endian::little, "records are hashed as they lie");

void check(int status) {
  if (status != 1) {
    throw Unavailable("OpenSSL could not compute SHA-256");
  }
}

}  // namespace

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  check(context_ && sha256 != nullptr ? EVP_DigestInit_ex2(context_.get(), sha256, nullptr) : 0);
}

Hasher& Hasher::add(std::span<const std::byte> bytes) {
  check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  return *this;
}

Digest Hasher::take() {
  Digest digest{};
  check(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
  check(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr));
  return digest;
}

Hasher& own_hasher() {
  static thread_local Hasher hasher;
  return hasher;
}

Digest root_of(DigestMode mode, Stage stage, std::span<const Digest> leaves) {
  std::array<std::uint8_t, 64> header{};
  std::size_t size = 0;
  put_root_header(mode, stage, leaves.size(), [&](std::uint8_t byte) { header.at(size++) = byte; });
  return own_hasher().add(std::span(header).first(size)).add(std::as_bytes(leaves)).take();
}

}  // namespace lockstep::trace
