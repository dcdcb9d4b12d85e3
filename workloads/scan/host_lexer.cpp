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

}  // namespace

TokenView Engine::lex(const Window& window) {
  const Text text{window.bytes.data(), window.end, &host_tables()};
  const Offset first = window.begin / block_bytes;
  const Offset blocks = RunTree::blocks_of(text.size);
  const Offset room = blocks + screen_slack_blocks;
  const Screened screened{sieves_.take(room).data(), blanks_.take(room).data(),
                          blobs_.take(room).data()};
  screen_(text, first, screened);

  LateTree tree(text);
  rules::Lexer lexer({text, {&tree}});
  std::uint32_t* const marks = marks_.take(blocks).data();
  std::fill(marks + first, marks + blocks, 0);
  decided_.clear();
  walk(
      {window.begin, true}, text.size, [&](Offset block) { return screened.sieves[block]; },
      [&](Offset block, std::uint32_t starts) { marks[block] |= starts; },
      [&](Offset start) {
        const rules::Token token = lexer.token_at(start, screened.blobs);
        marks[start / block_bytes] |= 1U << start % block_bytes;
        if (token.kind != text.tables->plain_kinds[text.bytes[start]]) {
          decided_.push_back({start, token.kind});
        }
        return token.end;
      });

  Offset* const starts = starts_.take(window.end - window.begin + listing_slack).data();
  Kind* const kinds = kinds_.take(window.end - window.begin).data();
  const Offset count = list_(text, first, marks, decided_, starts, kinds);
  return {{window.bytes.data(), window.bytes.size(), text.tables}, starts, kinds, count};
}

}  // namespace lockstep::scan::on_host
