#include <cstring>

#include "oracles/workloads/encoding.hpp"
#include "oracles/workloads/sample_text.hpp"
#include "oracles/workloads/sizes.hpp"

namespace lockstep::adapters {
namespace {

EncodingInput one_file(std::vector<std::uint8_t> bytes) {
  EncodingInput input;
  input.offsets.push_back(bytes.size());
  input.bytes = std::move(bytes);
  return input;
}

EncodingInput random_bytes(std::size_t size) {
  Random random(1);
  std::vector<std::uint8_t> bytes(size);
  for (std::size_t offset = 0; offset < size; offset += 8) {
    const std::uint64_t word = random.next();
    std::memcpy(&bytes[offset], &word, sizeof word);
  }
  return one_file(std::move(bytes));
}

std::vector<Vocabulary> every_script(TextForm form, Random& random) {
  std::vector<Vocabulary> scripts;
  scripts.reserve(script_count);
  for (std::size_t script = 0; script < script_count; ++script) {
    scripts.emplace_back(static_cast<Script>(script), form, random, 1024);
  }
  return scripts;
}

// The script changes every sentence, so that no warp or vector sees only ASCII.
EncodingInput multilingual(std::size_t size, TextForm form) {
  Random random(2);
  const std::vector<Vocabulary> scripts = every_script(form, random);
  std::vector<std::uint8_t> text;
  text.reserve(size + kibibyte);
  while (text.size() < size) {
    scripts[random.below(scripts.size())].append(text, 100, random);
  }
  return one_file(std::move(text));
}

// Sizes are skewed as in a source tree: a mean of `mean`, a median of half that, and up to 8 times.
// Each file has one script; one in eight is UTF-16 or 8-bit text.
EncodingInput many_files(std::size_t size, std::size_t mean) {
  Random random(3);
  const std::array forms{every_script(TextForm::utf8, random),
                         every_script(TextForm::utf16le, random),
                         every_script(TextForm::bytes, random)};
  EncodingInput input;
  input.bytes.reserve(size + 9 * mean + kibibyte);
  while (input.bytes.size() < size) {
    std::uint64_t bytes = 8 * mean * 1024;
    for (int factor = 0; factor < 3; ++factor) {
      bytes = bytes * random.below(1025) / 1024;
    }
    const std::uint64_t form = random.below(16);
    const std::vector<Vocabulary>& scripts = forms.at(form < forms.size() ? form : 0);
    scripts[random.below(scripts.size())].append(input.bytes, bytes / 1024, random);
    input.offsets.push_back(input.bytes.size());
  }
  return input;
}

// Tuning makes many large inputs, and repeating a part is far quicker than drawing it all.
EncodingInput repeated(const EncodingInput& part, std::size_t size) {
  EncodingInput input;
  input.bytes.reserve(size + part.bytes.size());
  while (input.bytes.size() < size) {
    for (std::size_t file = 1; file <= part.count(); ++file) {
      input.offsets.push_back(input.bytes.size() + part.offsets[file]);
    }
    input.bytes.insert(input.bytes.end(), part.bytes.begin(), part.bytes.end());
  }
  return input;
}

EncodingInput text_of_size(std::uint64_t size) {
  return one_file(repeated(multilingual(std::min(size, 4 * mebibyte), TextForm::utf8), size).bytes);
}

EncodingInput files_of_size(std::uint64_t size) {
  return repeated(many_files(std::min(size, 4 * mebibyte), 4 * kibibyte), size);
}

}  // namespace

std::vector<Ladder<EncodingInput>> EncodingAdapter::ladders() {
  return {{"classify", text_of_size, "classify-shared", 10, 30},
          {"files", files_of_size, "classify-batch-shared", 15, 30},
          {"histogram", text_of_size, "histogram-shared", 10, 30},
          {"pinned-histogram", text_of_size, "histogram-pinned-shared", 10, 30}};
}

std::vector<Shape<EncodingInput>> EncodingAdapter::shapes() {
  return {
      {"text-64KiB",
       [] { return multilingual(64 * kibibyte, TextForm::utf8); },
       {"classify-resident", "classify", "histogram-resident", "cub", "histogram"}},
      {"text-16MiB",
       [] { return multilingual(16 * mebibyte, TextForm::utf8); },
       {"classify-resident", "classify", "classify-shared", "classify-file", "classify-batch-avx2",
        "histogram-resident", "cub", "histogram", "histogram-shared", "histogram-pinned-shared"},
       true},
      {"files-1MiB",
       [] { return many_files(mebibyte, 4 * kibibyte); },
       {"classify-batch-resident", "classify-batch", "classify-batch-shared"}},
      {"text-1GiB",
       [] { return multilingual(gibibyte, TextForm::utf8); },
       {"histogram-resident", "cub", "histogram", "classify-resident", "classify",
        "classify-pinned", "classify-one-core", "histogram-shared"},
       true},
      {"random-1GiB",
       [] { return random_bytes(gibibyte); },
       {"histogram-resident", "cub", "classify-resident", "classify-one-core"},
       true},
      {"zeros-1GiB",
       [] { return one_file(std::vector<std::uint8_t>(gibibyte)); },
       {"histogram-resident", "cub", "classify-resident", "classify-one-core"},
       true},
      {"utf16-1GiB",
       [] { return multilingual(gibibyte, TextForm::utf16le); },
       {"classify-resident", "classify-one-core"},
       true},
      {"files-1GiB",
       [] { return many_files(gibibyte, 4 * kibibyte); },
       {"classify-batch-resident", "classify-batch", "classify-batch-one-core",
        "histogram-batch-resident"},
       true},
      {"strings-32MiB",
       [] { return many_files(32 * mebibyte, 32); },
       {"classify-batch-resident", "classify-batch", "classify-batch-one-core"},
       true},
  };
}

}  // namespace lockstep::adapters
