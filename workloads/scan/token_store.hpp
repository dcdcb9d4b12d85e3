#pragma once

#include <lockstep/scan.hpp>

#include "gpu/scan/token_tests.hpp"

namespace lockstep::scan {

// A text's tokens on the host, on a device, or on both. Each side's copy is made when first wanted.
class Tokens::Store {
 public:
  Store(Context& context, ByteView text);
  Store(Context& context, ByteView text, std::span<const Offset> starts,
        std::span<const Kind> kinds);

  [[nodiscard]] ByteView text() const { return text_; }
  [[nodiscard]] Offset size() const { return list_ ? list_->kinds.size() : held_.kinds.size(); }
  const TokenList& on_host();
  // Without its tables.
  TokenView on_device(Context& context);

 private:
  struct Held {
    gpu::Device* device;  // null if there is no such copy
    ByteView text;
    gpu::Buffer<std::uint8_t> text_copy;
    gpu::Buffer<Offset> starts;
    gpu::Buffer<Kind> kinds;
  };

  [[nodiscard]] Held with_text(Context& context) const;
  void lex_on_host(Context& context);
  void lex_on_device(Context& context);

  ByteView text_;
  std::optional<TokenList> list_;
  Held held_{};
};

}  // namespace lockstep::scan
