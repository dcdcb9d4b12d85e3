#include "gpu/scan/entropy.hpp"
#include "gpu/scan/lexer.hpp"
#include "workloads/scan/host_engine.hpp"

namespace lockstep::scan::on_host {
namespace {

// Few texts need the tree, so it is built only once runs have been read several times over.
class LateTree {
 public:
  struct Leaper {
    [[nodiscard]] Offset leap(ByteSets one, Offset block, bool is_forward) const {
      return tree->leap(one, block, is_forward);
    }
    LateTree* tree;
  };

  explicit LateTree(const Text& text)
      : text_(text), tree_{nullptr, RunTree::blocks_of(text.size)} {}

  Offset leap(ByteSets one, Offset block, bool is_forward) {
    if (++blocks_read_ == 8 * tree_.blocks) {
      build();
    }
    return nodes_.empty() ? block : tree_.leap(one, block, is_forward);
  }

 private:
  void build() {
    nodes_.resize(RunTree::nodes_over(tree_.blocks));
    tree_.nodes = nodes_.data();
    for (Offset block = 0; block < tree_.blocks; ++block) {
      nodes_[block] = sets_of_block(text_, block);
    }
    tree_.for_each_level([&](Offset first, Offset count) {
      for (Offset parent = 0; parent * RunTree::fan_out < count; ++parent) {
        tree_.join(first, count, parent);
      }
    });
  }

  Text text_;
  RunTree tree_;
  std::vector<ByteSets> nodes_;
  Offset blocks_read_ = 0;
};

constexpr std::array<Kind, 256> plain_kinds = [] {
  std::array<Kind, 256> kinds{};
  for (unsigned byte = 0; byte < kinds.size(); ++byte) {
    kinds.at(byte) = byte == '_' || (byte | 32) - 'a' < 26 ? Kind::word : Kind::punct;
  }
  for (const auto& [bytes, kind] : {std::pair(" \t\n\f\r", Kind::whitespace),
                                    std::pair("([{", Kind::open), std::pair(")]}", Kind::close)}) {
    for (const char byte : std::string_view(bytes)) {
      kinds.at(byte) = kind;
    }
  }
  return kinds;
}();

// Plain tokens, and then those that start before `hard_end`, which is 0 if it is time to look
// again.
struct Stride {
  std::uint64_t plain;
  unsigned plain_end, hard_end;
};

Stride stride_from(const Glance& glance, unsigned from, bool is_at_digit) {
  const auto below = [](unsigned bit) { return (std::uint64_t{1} << bit) - 1; };
  const std::uint64_t own = std::uint64_t{1} << from;
  const unsigned sign =
      std::min<unsigned>(std::countr_zero((glance.signs | (is_at_digit ? own : 0)) & ~below(from)),
                         Glance::trusted_bytes);
  const unsigned joined_from =
      std::max<unsigned>(std::bit_width(~glance.joined & below(sign)), from);
  const std::uint64_t starts = ((glance.starts & ~below(from)) | own) & below(joined_from + 1);
  const unsigned last = std::bit_width(starts) - 1;
  const bool is_stuck = sign < Glance::trusted_bytes || last == 0;
  return {starts & below(last), last, is_stuck ? sign + 1 : 0};
}

}  // namespace

const std::uint8_t* Engine::find_blobs(const Text& text, Offset begin) {
  const Offset blocks = RunTree::blocks_of(text.size);
  std::uint8_t* blobs = blobs_.take(blocks + 2);
  std::fill_n(blobs, blocks + 2, 0);
  const auto may_be_long = [&](Offset probe) {
    if (probe < block_bytes || probe + block_bytes > text.size) {
      return true;
    }
    const std::uint64_t blanks = glancer_.blanks(text.bytes + probe - block_bytes);
    const auto before = static_cast<std::uint32_t>(blanks);
    const auto after = static_cast<std::uint32_t>(blanks >> block_bytes);
    return before == 0 || after == 0 ||
           std::countl_zero(before) + std::countr_zero(after) >= int{blob_bytes};
  };
  for (Offset block = begin / block_bytes; block < blocks; ++block) {
    if (blobs[block] == 0 && may_be_long(block * block_bytes) && starts_hot(text, block)) {
      const Offset first = run_start(text, NoLeaps(), set::solid, block * block_bytes);
      const Offset end = long_run_end(text, NoLeaps(), set::solid, block * block_bytes);
      std::fill(blobs + divide_up<Offset>(first, block_bytes),
                blobs + divide_up<Offset>(end, block_bytes), 1);
    }
  }
  return blobs;
}

TokenView Engine::lex(const Window& window) {
  const Text text{window.bytes.data(), window.end, &host_tables()};
  Offset* const starts = starts_.take(window.end - window.begin + 1);
  Kind* const kinds = kinds_.take(window.end - window.begin);
  const std::uint8_t* const blobs = find_blobs(text, window.begin);
  LateTree tree(text);
  Lexer lexer(Runs<LateTree::Leaper>{text, {&tree}}, blobs);
  Offset count = 0;
  const auto take = [&](Offset start, Kind kind) {
    starts[count] = start;
    kinds[count++] = kind;
  };

  for (Offset at = window.begin; at < text.size;) {
    const Offset first = at;
    const std::uint8_t* near = blobs + first / block_bytes;
    const bool can_glance =
        first + Glance::bytes <= text.size && (near[0] | near[1] | near[2] | near[3]) == 0;
    const Glance glance = can_glance ? glancer_.glance(text.bytes + first) : Glance{1, 1, 0};
    do {
      const auto from = static_cast<unsigned>(at - first);
      const Stride stride = stride_from(glance, from, text.is(set::digit, at));
      for (std::uint64_t bits = stride.plain; bits != 0; bits &= bits - 1) {
        const Offset start = first + std::countr_zero(bits);
        take(start, plain_kinds[text.bytes[start]]);
      }
      at = lexer.walk(first + stride.plain_end, first + stride.hard_end, take);
      if (stride.hard_end == 0) {
        break;
      }
    } while (can_glance && at - first < Glance::trusted_bytes);
  }
  starts[count] = window.end;
  return {{window.bytes.data(), window.bytes.size(), text.tables}, starts, kinds, count};
}

}  // namespace lockstep::scan::on_host
