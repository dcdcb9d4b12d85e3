// Each 64-bit lane of a vector holds one bit plane of a block's window.
#include "workloads/scan/host_screen.hpp"

#include "gpu/runtime/byte_set.hpp"
#include "gpu/runtime/host_vectors.hpp"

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

// From the last block back, since a run reaches a contact if the rest of it does.
void screen_blocks(const Text& text, Offset first, Sieve* sieves, std::uint32_t* blanks) {
  std::array<std::uint8_t, (Word::lanes + 1) * block_bytes> padded{};
  bool goes_on = false;
  for (auto step = divide_up<Offset>(RunTree::blocks_of(text.size) - first, Word::lanes);
       step-- > 0;) {
    const Offset block = first + step * Word::lanes;
    const Offset at = block * block_bytes - screen_context_bytes;
    const bool is_inside = block > 0 && at + padded.size() <= text.size;
    for (Offset index = 0; !is_inside && index < padded.size(); ++index) {
      padded[index] = text[at + index];
    }
    const Screen<Word> found =
        Screener<Word>(
            to_planes(load_strided(is_inside ? text.bytes + at : padded.data(), block_bytes)))
            .screen();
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
