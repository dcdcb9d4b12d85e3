// Counts a file's bytes and says how its text is encoded. Each file is judged alone and in full.
//
// Any array may be in pageable, pinned, managed or device memory; only a device back end takes the
// last. When a call returns, host memory has been read and written. Work on device memory is
// complete in the order of the context's stream. Bad arguments throw InputError.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <lockstep/context.hpp>
#include <lockstep/encoding_types.hpp>

namespace lockstep::encoding {

// One report for each file.
void classify(Context& context, const Files& files, std::span<Report> reports);
Report classify(Context& context, ByteView file);

// One histogram for each file.
void count_bytes(Context& context, const Files& files, std::span<Histogram> histograms);
Histogram count_bytes(Context& context, ByteView file);

// Report::histogram_class, from counts that the caller already has. Exact for any counts.
void classify_histograms(Context& context, std::span<const Histogram> histograms,
                         std::span<Encoding> classes);

// Classifies one file that arrives in parts. It keeps a few bytes, however long the file is
// (the reference back end keeps them all). Where the file is cut changes nothing.
class Detector {
 public:
  explicit Detector(Context& context);
  Detector(Detector&&) noexcept;
  Detector& operator=(Detector&&) noexcept;
  ~Detector();

  // A good size for the parts. The host wants its bytes still in cache; a card wants few, large
  // calls.
  static constexpr std::size_t part_bytes(Backend backend) {
    return uses_card(backend) ? std::size_t{8} << 20 : std::size_t{256} << 10;
  }

  // The next bytes of the file, in memory that the host can read.
  void feed(ByteView part);
  // The report for a file that ends here. More may be fed afterwards.
  [[nodiscard]] Report report() const;
  // Where its parts ran, the few bytes at their seams aside; `split` if on both sides.
  [[nodiscard]] Backend ran() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::encoding
