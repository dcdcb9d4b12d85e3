// The token that starts at an offset. The first bytes rule out most typed rules; those that remain
// are tried in their order of precedence.
//
// There is no include guard: this is included once for each way of holding a text, in a namespace
// that gives Offset and Text. A Text has the functions of Runs. LOCKSTEP_RULE and
// LOCKSTEP_RARE_RULE must be defined.

#include "gpu/scan/shapes-inl.hpp"
#include "gpu/scan/timestamps-inl.hpp"
#include "gpu/scan/typed_runs-inl.hpp"

struct Token {
  // Takes a rule's result, and says whether it succeeded.
  LOCKSTEP_RULE bool becomes(Kind new_kind, Offset new_end) {
    *this = {new_end, new_kind};
    return end != no_end;
  }

  Offset end;
  Kind kind;
};

// Rules 5 to 8. `head` is the end of the first run of alnums, here and below.
LOCKSTEP_RULE bool is_identifier(Token& token, const Text& text, Offset at, Offset head) {
  const Offset length = head - at;
  const unsigned next = text[head];
  if (length >= 32) {
    const bool is_digest = length == 32 || length == 40 || length == 64;
    return next != '_' && text.run_end(set::hex, at) == head &&
           text.run_end(set::digit, at) < head &&
           token.becomes(is_digest ? Kind::hash : Kind::hex, head);
  }
  return (length == 8 && next == '-' && token.becomes(Kind::uuid, uuid_end(text, at))) ||
         (length == 2 && (next == ':' || next == '-') &&
          token.becomes(Kind::mac, mac_end(text, at)));
}

// Rules 10 and 11.
LOCKSTEP_RULE bool is_contact(Token& token, const Text& text, Offset at, Offset head) {
  if (text[head] == ':') {
    return head - at <= 4 && token.becomes(Kind::ip, ipv6_end(text, at));
  }
  return token.becomes(Kind::email, email_end(text, head));
}

LOCKSTEP_RULE bool is_base64(Token& token, const Text& text, Offset at, Offset head) {
  return (head - at >= 14 || text.is(set::base64, head)) &&
         token.becomes(Kind::base64, base64_end(text, at));
}

LOCKSTEP_RULE Token typed_from_letter(const Text& text, Offset at, Offset head) {
  Token token{};
  const auto is_version = [&] {
    return (text[at] | 32) == 'v' && has_shape(text, head, ".d") && head > at + 1 &&
           text.run_end(set::digit, at + 1) == head &&
           token.becomes(Kind::version, version_end(text, fraction_end(text, head)));
  };
  const bool is_drive =
      head == at + 1 && text[head] == ':' && (text[head + 1] == '/' || text[head + 1] == '\\');
  const bool is_typed =
      token.becomes(Kind::url, url_end(text, head)) ||
      (has_shape(text, at, "eyJ") && token.becomes(Kind::jwt, jwt_end(text, at))) ||
      is_identifier(token, text, at, head) || is_contact(token, text, at, head) || is_version() ||
      (is_drive && token.becomes(Kind::path, path_end(text, at, head + 2))) ||
      is_base64(token, text, at, head);
  return is_typed ? token : Token{};
}

LOCKSTEP_RULE Token from_letter(const Text& text, Offset at) {
  const Offset head = text.run_end(set::alnum, at + 1);
  const ByteSets next = text.sets_at(head);
  Token token{head, Kind::word};
  if ((next & set::joiner) != 0 || head - at >= 16) {
    token = typed_from_letter(text, at, head);
    return token.end != no_end ? token : Token{text.run_end(set::word, head), Kind::word};
  }
  if (head - at == 3 && text[head] == ' ' && token.becomes(Kind::timestamp, syslog_end(text, at))) {
    return token;
  }
  return {head, Kind::word};
}

// Rules 4 to 13, for a start with a joiner or a letter after its digits.
LOCKSTEP_RULE bool is_code(Token& token, const Text& text, Offset at, Offset digits, Offset head) {
  const unsigned next = text[digits];
  const Offset address = next == '.' && digits - at <= 3 ? address_end(text, at) : no_end;
  return (next == '-' && token.becomes(Kind::phone, american_phone_end(text, at))) ||
         is_identifier(token, text, at, head) ||
         (address != no_end && token.becomes(Kind::cidr, cidr_end(text, address))) ||
         is_contact(token, text, at, head) ||
         (address != no_end && token.becomes(Kind::ip, unless_address_goes_on(text, address)));
}

LOCKSTEP_RULE Offset card_end(const Text& text, Offset at, Offset digits) {
  if (digits - at == 4 && (text[digits] == ' ' || text[digits] == '-')) {
    return grouped_card_end(text, at);
  }
  return digits - at >= 13 && digits - at <= 19 ? checked_card_end(text, at, digits) : no_end;
}

// Rules 14 to 20. `number` is the end of the digits and any fraction.
LOCKSTEP_RULE bool is_measure(Token& token, const Text& text, Offset at, Offset digits,
                              Offset number) {
  const unsigned next = text[number];
  if (text.is(set::letter, number) && (token.becomes(Kind::bytesize, byte_size_end(text, number)) ||
                                       token.becomes(Kind::duration, duration_end(text, number)))) {
    return true;
  }
  const bool may_have_unit =
      text.is(set::letter | set::high, number + (next == ' ' ? 1 : 0)) || text[number + 1] == '%';
  return (next == ',' && number - digits > 4 && token.becomes(Kind::geo, geo_end(text, at, at))) ||
         (next == '.' && number > digits &&
          token.becomes(Kind::version, version_end(text, number))) ||
         (next == '%' && token.becomes(Kind::percent, number + 1)) ||
         (may_have_unit && token.becomes(Kind::quantity, quantity_end(text, number)));
}

LOCKSTEP_RULE Token from_digit(const Text& text, Offset at) {
  const Offset digits = text.run_end(set::digit, at + 1);
  const bool is_joined = text.is(set::joiner | set::letter, digits);
  const Offset head = is_joined ? text.run_end(set::alnum, digits) : digits;
  Token token{};
  if ((is_joined && is_code(token, text, at, digits, head)) ||
      token.becomes(Kind::creditcard, card_end(text, at, digits))) {
    return token;
  }
  const Offset number = fraction_end(text, digits);
  const unsigned next = text[digits];
  const bool may_be_time = digits - at <= 4 && (next == ':' || next == '-' || next == '/');
  if (is_measure(token, text, at, digits, number) ||
      (is_joined && is_base64(token, text, at, head)) ||
      (may_be_time &&
       token.becomes(Kind::timestamp, numeric_timestamp_end(text, at, digits - at)))) {
    return token;
  }
  return {text.is(set::word_byte, number) ? long_number_end(text, at, digits, number) : number,
          Kind::number};
}

// For a sign whose digits start at `digits`.
LOCKSTEP_RARE_RULE Token from_sign(Text text, Offset at, Offset digits) {
  Token token{};
  const Offset number = fraction_end(text, text.run_end(set::digit, digits));
  const bool is_typed =
      (text[at] == '+' && token.becomes(Kind::phone, international_phone_end(text, at))) ||
      (text[at] == '-' && text[number] == ',' &&
       token.becomes(Kind::geo, geo_end(text, at, digits))) ||
      (!text.is(set::word_byte | set::high, at - 1) &&
       token.becomes(Kind::quantity, quantity_end(text, number)));
  return is_typed ? token : Token{};
}

class Lexer {
 public:
  LOCKSTEP_RULE explicit Lexer(const Text& text) : text_(text) {}

  // `blobs` says of each block, and one more, whether its first byte is in a blob chunk.
  LOCKSTEP_RULE Token token_at(Offset at, const std::uint8_t* blobs) {
    const Offset block = at / block_bytes;
    if ((blobs[block] | blobs[block + 1]) != 0 && text_.is(set::solid, at)) {
      if (const Token blob = blob_token(text_, blobs, at); blob.end != no_end) {
        return blob;
      }
    }
    return token_outside_blobs(at);
  }

  LOCKSTEP_RULE Token token_outside_blobs(Offset at) {
    const ByteSets sets = text_.sets_at(at);
    if ((sets & set::blank) != 0) {
      return {text_.run_end(set::blank, at + 1), Kind::whitespace};
    }
    if ((sets & set::letter) != 0) {
      return from_letter(text_, at);
    }
    if ((sets & set::digit) != 0) {
      return from_digit(text_, at);
    }
    if ((sets & set::high) != 0) {
      return from_high_byte(at);
    }
    const Token token = from_mark(at);
    return token.end != no_end ? token : Token{at + 1, text_.tables->plain_kinds[text_[at]]};
  }

 private:
  static LOCKSTEP_RARE_RULE Token blob_token(Text text, const std::uint8_t* blobs, Offset at) {
    const Offset block = at / block_bytes;
    const Offset end = text.run_end(set::solid, at);
    if ((blobs[block] != 0 && text.run_end(set::solid, block * block_bytes) == end) ||
        (blobs[block + 1] != 0 && end > (block + 1) * block_bytes)) {
      return {end, base64_end(text, at) == end ? Kind::base64 : Kind::other};
    }
    return {};
  }

  [[nodiscard]] LOCKSTEP_RULE Token from_high_byte(Offset at) const {
    const Decoded wide = text_.wide_at(at);
    if (wide.bytes == 0) {
      return {at + 1, Kind::punct};
    }
    const Offset end = at + wide.bytes;
    if (text_.is_letter(wide)) {
      return {text_.run_end(set::word, end), Kind::word};
    }
    if (wide.code_point == 0x2212 && text_.is(set::digit, end)) {
      if (const Token token = from_sign(text_, at, end); token.end != no_end) {
        return token;
      }
    }
    return {end,
            is_among(text_.tables->white_space, wide.code_point) ? Kind::whitespace : Kind::punct};
  }

  LOCKSTEP_RULE Offset double_quoted_end(Offset at) {
    if (at < unclosed_until_) {
      return no_end;
    }
    const Offset close = text_.run_end(set::double_quoted, at + 1);
    unclosed_until_ = text_[close] == '"' ? 0 : close;
    return unclosed_until_ == 0 ? close + 1 : no_end;
  }

  static LOCKSTEP_RARE_RULE Offset single_quoted_end(Text text, Offset at) {
    const unsigned next = text[at + 1];
    const Offset short_close = at + (next == '\\' ? 3 : 2);
    if (next != '\'' && text[short_close] == '\'') {
      return short_close + 1;
    }
    if (text.is(set::word_byte | set::high, at - 1) || text[at - 1] == '\'' || next == '\'' ||
        (text.is(set::lower, at + 1) && text.is(set::blank, at + 2))) {
      return no_end;
    }
    const Offset close = text.run_end(set::single_quoted, at + 1);
    return text[close] == '\'' ? unless_before(set::word_byte | set::high, text, close + 1)
                               : no_end;
  }

  [[nodiscard]] LOCKSTEP_RULE Token from_base64_mark(Offset at) const {
    return {text_.is(set::base64, at + 1) ? base64_end(text_, at) : no_end, Kind::base64};
  }

  [[nodiscard]] LOCKSTEP_RULE Token from_slash(Offset at) const {
    Token token{};
    const bool opens_path =
        (at == 0 || text_.is(set::before_path, at - 1)) && text_.is(set::jwt | set::domain, at + 1);
    return opens_path && token.becomes(Kind::path, path_end(text_, at, at + 1))
               ? token
               : from_base64_mark(at);
  }

  LOCKSTEP_RULE Token from_mark(Offset at) {
    const unsigned next = text_[at + 1];
    const bool is_before_digit = next - '0' < 10;
    switch (text_[at]) {
      case '_':
        return {text_.run_end(set::word, at + 1), Kind::word};
      case '"':
        return {double_quoted_end(at), Kind::quoted};
      case '\'':
        return {single_quoted_end(text_, at), Kind::quoted};
      case '+':
      case '-': {
        const Token token = is_before_digit ? from_sign(text_, at, at + 1) : Token{};
        return token.end == no_end && text_[at] == '+' ? from_base64_mark(at) : token;
      }
      case ':':
        return {next == ':' ? ipv6_end(text_, at) : no_end, Kind::ip};
      case '$':
        return {is_before_digit ? money_end(text_, at) : no_end, Kind::money};
      case '#':
        return {hex_color_end(text_, at), Kind::hexcolor};
      case '.':
        return {
            next == '/' || has_shape(text_, at + 1, "./") ? path_end(text_, at, at + 2) : no_end,
            Kind::path};
      case '/':
        return from_slash(at);
      default:
        return {};
    }
  }

  Text text_;
  Offset unclosed_until_ = 0;  // no `"` before it opens a string
};
