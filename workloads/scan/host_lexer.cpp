#include "gpu/scan/entropy.hpp"
#include "workloads/scan/host_engine.hpp"

namespace lockstep::scan::on_host {
namespace {

constexpr unsigned batch = 8;  // of plain tokens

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
      nodes_[block] = sets_of_block(text_, block, text_.bytes + block * block_bytes);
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

#define LOCKSTEP_RULE LOCKSTEP_INLINE
#define LOCKSTEP_RARE_RULE LOCKSTEP_RARE
namespace rules {
using Text = Runs<LateTree::Leaper>;
#include "gpu/scan/lexer-inl.hpp"
}  // namespace rules

// Bytes that may lie partly outside their text.
struct BytesFrom {
  unsigned operator[](unsigned index) const { return (*text)[first + index]; }

  const Text* text;
  Offset first;
};

}  // namespace

// Whatever starts in or just before a blob becomes a suspect.
const std::uint8_t* Engine::find_blobs(const Text& text, Offset first, const std::uint32_t* blanks,
                                       Sieve* sieves) {
  const Offset blocks = RunTree::blocks_of(text.size);
  std::uint8_t* blobs = blobs_.take(blocks + 1);
  std::fill_n(blobs, blocks + 1, 0);
  for (Offset block = first; block < blocks; ++block) {
    const Offset probe = block * block_bytes;
    const std::uint32_t before = block == first ? 0 : blanks[block - 1];
    const std::uint32_t after = blanks[block];
    // A run that fills one of the two is judged with the block beyond.
    const int solid_bytes =
        std::countl_zero(before) + std::countr_zero(after) +
        (before != 0 ? 0 : std::countl_zero(block < first + 2 ? 0 : blanks[block - 2])) +
        (after != 0 ? 0 : std::countr_zero(block + 1 == blocks ? 0 : blanks[block + 1]));
    if (solid_bytes >= int{blob_bytes} && blobs[block] == 0 &&
        starts_hot(text, block, BytesFrom{&text, probe + 1 - EntropyWindow::width})) {
      const Offset start = Runs<NoLeaps>{text}.run_start(set::solid, probe);
      const auto end =
          divide_up<Offset>(Runs<NoLeaps>{text}.run_end(set::solid, probe), block_bytes);
      std::fill(blobs + divide_up<Offset>(start, block_bytes), blobs + end, 1);
      for (Offset held = std::max(first, start / block_bytes); held < end; ++held) {
        sieves[held].suspects = ~blanks[held];
      }
    }
  }
  return blobs;
}

TokenView Engine::lex(const Window& window) {
  const Text text{window.bytes.data(), window.end, &host_tables()};
  const Offset first = window.begin / block_bytes;
  const Offset room = RunTree::blocks_of(text.size) + screen_slack_blocks;
  Sieve* const sieves = sieves_.take(room);
  std::uint32_t* const blanks = blanks_.take(room);
  screen_(text, first, sieves, blanks);
  LateTree tree(text);
  rules::Lexer lexer({text, {&tree}});
  const std::uint8_t* const blobs = find_blobs(text, first, blanks, sieves);

  Offset* __restrict const starts = starts_.take(window.end - window.begin + 1 + batch);
  Kind* __restrict const kinds = kinds_.take(window.end - window.begin + batch);
  const Kind* const plain_kinds = text.tables->plain_kinds.data();
  const std::uint8_t* const bytes = text.bytes;
  Offset count = 0;
  walk(
      {window.begin, true}, text.size, [=](Offset block) { return sieves[block]; },
      [&](Offset block, std::uint32_t bits) {
        // Whole batches are written, since a loop's end would be hard to foresee.
        const std::uint32_t first_bit = bits & (0 - bits);
        while (bits != 0) {
          for (unsigned index = 0; index < batch; ++index, bits &= bits - 1) {
            const Offset start = block * block_bytes + lowest_bit(bits == 0 ? first_bit : bits);
            starts[count] = start;
            kinds[count] = plain_kinds[bytes[start]];
            count += bits == 0 ? 0 : 1;
          }
        }
      },
      [&](Offset start) {
        const rules::Token token = lexer.token_at(start, blobs);
        starts[count] = start;
        kinds[count++] = token.kind;
        return token.end;
      });
  starts[count] = window.end;
  return {{window.bytes.data(), window.bytes.size(), text.tables}, starts, kinds, count};
}

}  // namespace lockstep::scan::on_host
