// Strings are mostly edits of one ancestor: unrelated ones would never need a long gap or score
// high.
#include <algorithm>

#include <lockstep/similarity.hpp>

#include "oracles/workloads/sample_text.hpp"
#include "oracles/workloads/similarity.hpp"

namespace lockstep::adapters {
namespace {

using similarity::Matrix;
using similarity::Measure;
using similarity::Scoring;
using similarity::StringList;

int generate_cost(Choices& choices) {
  return static_cast<int>(choices.one_in(6) ? 127 - choices.size(127) : choices.size(12));
}

Matrix generate_matrix(Choices& choices) {
  const auto names = similarity::built_in_matrix_names();
  if (const auto built_in = similarity::built_in_matrix(names[choices.below(names.size())]);
      built_in && !choices.one_in(2)) {
    return *built_in;
  }
  const auto classes = choices.pick<std::uint64_t>({2, 5, 17, 32});
  const auto range = choices.pick<int>({4, 16, 64, 128});
  Random random = choices.bulk();
  Matrix matrix;
  for (std::size_t byte = 0; byte < matrix.class_of.size(); ++byte) {
    matrix.class_of.at(byte) = static_cast<std::uint8_t>(byte % classes);
  }
  for (auto& row : matrix.scores) {
    std::ranges::generate(row, [&] {
      return static_cast<std::int8_t>(static_cast<int>(random.below(2 * range)) - range);
    });
  }
  if (choices.one_in(8)) {
    matrix.class_of.at('C') = Matrix::no_class;
  }
  return matrix;
}

Scoring generate_scoring(Choices& choices) {
  Scoring scoring{choices.pick({Measure::levenshtein, Measure::global, Measure::local})};
  if (scoring.measure != Measure::levenshtein && choices.one_in(2)) {
    scoring.matrix = generate_matrix(choices);
  } else {
    scoring.utf8 = choices.one_in(2);
  }
  if (scoring.measure == Measure::levenshtein && !choices.one_in(3)) {
    scoring.mismatch = scoring.gap_open = choices.one_in(4) ? generate_cost(choices) : 1;
    return scoring;
  }
  if (!scoring.matrix) {
    scoring.mismatch = generate_cost(choices);
    scoring.match = scoring.measure == Measure::levenshtein ? std::nullopt
                                                            : std::optional(generate_cost(choices));
  }
  scoring.gap_open = generate_cost(choices);
  if (!choices.one_in(3)) {
    scoring.gap_extend = choices.one_in(4) ? generate_cost(choices)
                                           : static_cast<int>(choices.below(*scoring.gap_open + 1));
  }
  return scoring;
}

class StringMaker {
 public:
  StringMaker(Choices& choices, bool utf8, std::size_t longest)
      : utf8_(utf8),
        letters_(choices.pick<std::uint64_t>({4, 1, 2, 20, 32, 33, 256, utf8 ? 50'000U : 4U})),
        random_(choices.bulk()),
        ancestor_(longest + 1) {
    std::ranges::generate(ancestor_, [&] { return letter(); });
  }

  void add(Choices& choices, std::size_t longest, StringList& set) {
    const std::size_t length =
        choices.one_in(3) ? longest - choices.size(longest) : choices.size(longest);
    const auto edit_every = choices.pick<std::uint64_t>({1000, 20, 4, 1});
    std::vector<std::uint8_t> bytes;
    std::size_t place = choices.size(ancestor_.size());
    for (std::size_t index = 0; index < length; ++index) {
      const bool is_edit = random_.below(edit_every) == 0;
      if (is_edit && random_.below(2) == 0) {
        place += ancestor_.size() * 40 - 20 + random_.below(41);
      }
      append_character(bytes, is_edit ? letter() : ancestor_[place % ancestor_.size()],
                       utf8_ ? TextForm::utf8 : TextForm::bytes);
      ++place;
    }
    set.add(bytes);
  }

 private:
  // Code points of every width, short of the surrogates or past them.
  char32_t letter() {
    const auto index = static_cast<char32_t>(random_.below(letters_));
    constexpr std::array<char32_t, 4> firsts{'A', 0x7F0, 0xFFF0, 0x100000};
    return utf8_ ? firsts.at(index % 4) + index / 4 : 'A' + index;
  }

  bool utf8_;
  std::uint64_t letters_;
  Random random_;
  std::vector<char32_t> ancestor_;
};

void spoil(Choices& choices, StringList& set) {
  if (!set.bytes.empty()) {
    set.bytes[choices.below(set.bytes.size())] =
        choices.pick<std::uint8_t>({0x80, 'A', 0xC0, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xF5, 0xBF});
  }
}

}  // namespace

SimilarityInput SimilarityAdapter::generate(Choices& choices) {
  struct Side {
    std::size_t strings, longest;
  };
  auto [first, second] = choices.pick<std::pair<Side, Side>>({{{3, 12}, {3, 12}},
                                                              {{4, 70}, {4, 70}},
                                                              {{40, 16}, {12, 16}},
                                                              {{2, 300}, {6, 40}},
                                                              {{2, 24}, {2, 1300}},
                                                              {{2, 24}, {40, 80}},
                                                              {{1, 9}, {1, 9000}},
                                                              {{3, 2500}, {3, 2500}},
                                                              {{12, 200}, {70, 300}},
                                                              {{1, 8}, {700, 6}}});
  if (second.strings < 100 && second.longest < 5000 && choices.one_in(3)) {
    std::swap(first, second);
  }
  Input input{generate_scoring(choices), {}, {}};
  StringMaker maker(choices, input.scoring.utf8, std::max(first.longest, second.longest));
  for (const auto& [side, set] :
       {std::pair(first, &input.queries), std::pair(second, &input.candidates)}) {
    for (std::size_t left = choices.one_in(30) ? 0 : choices.between(1, side.strings); left > 0;
         --left) {
      maker.add(choices, side.longest, *set);
    }
  }
  input.top = choices.size(300);
  if (input.scoring.utf8 && choices.one_in(6)) {
    spoil(choices, choices.one_in(2) ? input.queries : input.candidates);
  }
  return input;
}

}  // namespace lockstep::adapters
