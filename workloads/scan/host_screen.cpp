// Each 64-bit lane of a vector holds one bit plane of a block's window.
#include "workloads/scan/host_screen.hpp"

#include <span>

#include "gpu/runtime/byte_set.hpp"
#include "gpu/runtime/host_vectors.hpp"
#include "gpu/scan/entropy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/scan/host_screen.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::scan::on_host::HWY_NAMESPACE {
namespace {

#include "gpu/runtime/vector_word-inl.hpp"

#include "gpu/runtime/bit_planes-inl.hpp"

#include "gpu/scan/screen-inl.hpp"

static_assert(Word::lanes <= screen_slack_blocks);

class OwnBits {
 public:
  HWY_INLINE explicit OwnBits(Word windows) {
    hn::StoreU((windows >> screen_context_bytes).vector, Word::Tag(), lanes_.data());
  }
  std::uint32_t operator[](Offset lane) const { return static_cast<std::uint32_t>(lanes_[lane]); }

 private:
  std::array<std::uint64_t, Word::lanes> lanes_;
};

// The bytes from `at`, which may lie before the text: its own, or a padded copy in `room`.
HWY_INLINE const std::uint8_t* bytes_at(const Text& text, Offset at, std::span<std::uint8_t> room) {
  const Offset before = static_cast<std::int64_t>(at) < 0 ? 0 - at : 0;
  if (before == 0 && at + room.size() <= text.size) {
    return text.bytes + at;
  }
  std::ranges::fill(room, 0);
  std::copy_n(text.bytes + (at + before), std::min(room.size() - before, text.size - (at + before)),
              room.data() + before);
  return room.data();
}

// From the last block back, since a run reaches a contact if the rest of it does.
void sift(const Text& text, Offset first, Sieve* sieves, std::uint32_t* blanks) {
  std::array<std::uint8_t, (Word::lanes + 1) * block_bytes> room;
  bool goes_on = false;
  for (auto step = divide_up<Offset>(RunTree::blocks_of(text.size) - first, Word::lanes);
       step-- > 0;) {
    const Offset block = first + step * Word::lanes;
    const std::uint8_t* bytes = bytes_at(text, block * block_bytes - screen_context_bytes, room);
    const Screen<Word> found = Screener<Word>(to_planes(load_strided(bytes, block_bytes))).screen();
    const OwnBits starts(found.starts);
    const OwnBits suspects(found.all_suspects());
    const OwnBits blank(found.blank);
    const OwnBits word(found.word);
    const OwnBits mailbox(found.mailbox);
    const OwnBits contact(found.contact);
    for (Offset lane = Word::lanes; lane-- > 0;) {
      const std::uint32_t reaching = goes_on || contact[lane] != 0
                                         ? reaches_contact(mailbox[lane], contact[lane], goes_on)
                                         : 0;
      goes_on = (reaching & 1) != 0;
      sieves[block + lane] = {starts[lane], suspects[lane] | (word[lane] & reaching)};
      blanks[block + lane] = blank[lane];
    }
  }
}

// Whatever starts in or just before a blob becomes a suspect.
void find_blobs(const Text& text, Offset first, Screened to) {
  const auto [sieves, blanks, blobs] = to;
  const Offset blocks = RunTree::blocks_of(text.size);
  std::array<std::uint8_t, EntropyWindow::width> room;
  std::fill_n(blobs, blocks + 1, 0);
  for (Offset block = first; block < blocks; ++block) {
    const Offset probe = block * block_bytes;
    const std::uint32_t before = block == first ? 0 : blanks[block - 1];
    const std::uint32_t after = blanks[block];
    const int near_bytes = std::countl_zero(before) + std::countr_zero(after);
    if (near_bytes < int{block_bytes}) {
      continue;
    }
    // A run that fills one of the two is judged with the block beyond.
    const int solid_bytes =
        near_bytes +
        (before != 0 ? 0 : std::countl_zero(block < first + 2 ? 0 : blanks[block - 2])) +
        (after != 0 ? 0 : std::countr_zero(block + 1 == blocks ? 0 : blanks[block + 1]));
    if (solid_bytes >= int{blob_bytes} && blobs[block] == 0 &&
        starts_hot(text, block, bytes_at(text, probe + 1 - room.size(), room))) {
      const Offset start = Runs<NoLeaps>{text}.run_start(set::solid, probe);
      const auto end =
          divide_up<Offset>(Runs<NoLeaps>{text}.run_end(set::solid, probe), block_bytes);
      std::fill(blobs + divide_up<Offset>(start, block_bytes), blobs + end, 1);
      for (Offset held = std::max(first, start / block_bytes); held < end; ++held) {
        sieves[held].suspects = ~blanks[held];
      }
    }
  }
}

void screen_blocks(const Text& text, Offset first, Screened to) {
  sift(text, first, to.sieves, to.blanks);
  find_blobs(text, first, to);
}

}  // namespace
}  // namespace lockstep::scan::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::scan::on_host {

HWY_EXPORT(screen_blocks);

ScreenBlocks screen_for(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(screen_blocks)[vector_dispatch_index(vectors)];
}

}  // namespace lockstep::scan::on_host
#endif
