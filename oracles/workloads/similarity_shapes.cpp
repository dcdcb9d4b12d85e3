#include <bit>
#include <cmath>

#include <lockstep/similarity.hpp>
#include <lockstep/similarity_files.hpp>

#include "oracles/workloads/sample_text.hpp"
#include "oracles/workloads/similarity.hpp"

namespace lockstep::adapters {
namespace {

using similarity::Measure;
using similarity::StringList;
using enum SimilarityCall;

constexpr std::uint64_t sampled_cells = 200'000'000;

struct Kind {
  std::string name;
  similarity::Scoring scoring;
  std::u32string_view letters;
  std::vector<std::string> peers;
};

struct Lengths {
  std::size_t shortest, longest;
};

StringList random_strings(const Kind& kind, std::size_t count, Lengths lengths, Random& random) {
  StringList strings;
  strings.bytes.reserve(count * lengths.longest);
  for (std::size_t index = 0; index < count; ++index) {
    for (std::size_t left = lengths.shortest + random.below(lengths.longest - lengths.shortest + 1);
         left > 0; --left) {
      const char32_t letter = kind.letters[random.below(kind.letters.size())];
      letter < 0x80 ? strings.bytes.push_back(letter)
                    : append_character(strings.bytes, letter, TextForm::utf8);
    }
    strings.offsets.push_back(strings.bytes.size());
  }
  return strings;
}

// As many scores as the reference does in about a second, and at least one.
SimilarityInput sampled(SimilarityInput input, SimilarityCall call) {
  const std::uint64_t results =
      call == top ? input.queries.count()
                  : ResultSize(input, call).rows * ResultSize(input, call).columns;
  input.only = call;
  input.sample = sampled_cells / (SimilarityAdapter::work(input) / results + 1000) + 1;
  return input;
}

auto random_sets(const Kind& kind, std::size_t queries, std::size_t candidates, Lengths lengths,
                 SimilarityCall call = cross) {
  return [=] {
    Random random(1);
    return sampled({kind.scoring, random_strings(kind, queries, lengths, random),
                    random_strings(kind, candidates, lengths, random), 10},
                   call);
  };
}

// The lengths of the 20 proteins that CUDASW++ is benchmarked with.
SimilarityInput database_search(const Kind& kind, std::size_t length) {
  Random random(2);
  SimilarityInput input{kind.scoring, {}, random_strings(kind, 500'000, {length, length}, random)};
  for (const std::size_t query : {144,  189,  222,  375,  464,  567,  657,  729,  850,  1000,
                                  1500, 2005, 2504, 3005, 3564, 4061, 4548, 4743, 5147, 5478}) {
    input.queries.add(random_strings(kind, 1, {query, query}, random)[0]);
  }
  return sampled(std::move(input), cross);
}

SimilarityInput real_proteins(const Kind& kind) {
  const std::string folder = "/usr/share/doc/mmseqs2/example-data/";
  if (!std::filesystem::exists(folder + "DB.fasta.gz")) {
    throw Unavailable("the Debian package mmseqs2-examples is not installed");
  }
  return sampled({kind.scoring, similarity::read_records(folder + "QUERY.fasta.gz").strings,
                  similarity::read_records(folder + "DB.fasta.gz").strings},
                 cross);
}

// Every hundredth word of the dictionary against all of them.
SimilarityInput real_words(const Kind& kind, SimilarityCall call) {
  const std::string dictionary = "/usr/share/dict/american-english";
  if (!std::filesystem::exists(dictionary)) {
    throw Unavailable("the Debian package wamerican is not installed");
  }
  SimilarityInput input{kind.scoring, {}, similarity::read_records(dictionary).strings, 10};
  for (std::size_t word = 0; word < input.candidates.count(); word += 100) {
    input.queries.add(input.candidates[word]);
  }
  return sampled(std::move(input), call);
}

// Each doubling of the length, from 8 to 8192, has half as many strings.
SimilarityInput skewed_sets(const Kind& kind) {
  Random random(3);
  SimilarityInput input{kind.scoring, {}, {}};
  for (StringList* set : {&input.queries, &input.candidates}) {
    while (set->count() < 2048) {
      const std::size_t least = std::size_t{8} << std::countr_zero(random.next() | 512);
      set->add(random_strings(kind, 1, {least, 2 * least}, random)[0]);
    }
  }
  return sampled(std::move(input), cross);
}

struct Kinds {
  static constexpr std::u32string_view amino_acids = U"ARNDCQEGHILKMFPSTWYV";

  Kind dna{"levenshtein", {}, U"ACGT", {"edlib"}};
  Kind text{"utf8", {.utf8 = true}, U"azéж中あ😀𝄞", {}};
  // parasail's striped global alignment is not exact when open equals extend.
  Kind global{"global",
              {.measure = Measure::global,
               .matrix = similarity::built_in_matrix("BLOSUM62"),
               .gap_open = 4},
              amino_acids,
              {"parasail-scan"}};
  Kind local{"local",
             {.measure = Measure::local, .matrix = global.scoring.matrix},
             amino_acids,
             {"parasail-scan", "parasail-striped", "parasail-striped-8"}};
};

// Two sets of one size, with about as many cells as are asked for.
Ladder<SimilarityInput> ladder(const Kind& kind, const std::string& suffix, Lengths lengths,
                               SimilarityCall call, std::pair<unsigned, unsigned> powers) {
  const auto make = [=](std::uint64_t cells) {
    const double length = static_cast<double>(lengths.shortest + lengths.longest) / 2;
    const double results = static_cast<double>(cells) / (length * length);
    const auto count =
        static_cast<std::size_t>(std::ceil(call == pairs ? results : std::sqrt(results)));
    return random_sets(kind, count, count, lengths, call)();
  };
  const char* of_all_pairs = call == top ? "top-shared" : "cross-shared";
  return {kind.name + suffix, make, call == pairs ? "pairs-shared" : of_all_pairs, powers.first,
          powers.second};
}

}  // namespace

std::vector<Ladder<SimilarityInput>> SimilarityAdapter::ladders() {
  const auto [dna, text, global, local] = Kinds();
  return {ladder(dna, "", {100, 100}, cross, {14, 36}),
          ladder(dna, "-words", {3, 16}, cross, {14, 32}),
          ladder(dna, "-top-words", {3, 16}, top, {14, 32}),
          ladder(dna, "-pairs", {150, 150}, pairs, {15, 32}),
          ladder(global, "", {100, 100}, cross, {14, 34}),
          ladder(local, "", {300, 300}, cross, {17, 34}),
          ladder(local, "-top", {300, 300}, top, {17, 34})};
}

// Myers' step is seven instructions for 32 cells. The others are DPX ones, for two cells.
Demand SimilarityAdapter::demand(const Input& input) {
  const similarity::Costs costs(input.scoring);
  double for_a_cell = costs.gap_open <= costs.gap_extend ? 0.5 : 1.5;
  if (costs.measure == Measure::local) {
    for_a_cell = 1.75;
  } else if (costs.measure == Measure::levenshtein && costs.gap_open == costs.gap_extend &&
             costs.gap_open == costs.mismatch) {
    for_a_cell = 7.0 / 32;
  }
  const ResultSize size(input, input.only.value_or(cross));
  return {static_cast<double>(input.queries.bytes.size() + input.candidates.bytes.size() +
                              size.rows * size.columns * sizeof(similarity::Score)),
          for_a_cell * static_cast<double>(work(input))};
}

std::vector<Shape<SimilarityInput>> SimilarityAdapter::shapes() {
  const Kinds kinds;
  const Kind& dna = kinds.dna;
  const Kind& local = kinds.local;
  std::vector<Shape<Input>> shapes;
  const auto add = [&](const Kind& kind, const std::string& suffix, std::function<Input()> make,
                       std::vector<std::string> routes) {
    shapes.push_back({kind.name + "-" + suffix, std::move(make), std::move(routes), true, true});
  };
  for (const Kind& kind : {dna, kinds.text, kinds.global, local}) {
    std::vector<std::string> with_host{"cross-resident", "cross", "cross-one-core"};
    with_host.insert(with_host.end(), kind.peers.begin(), kind.peers.end());
    add(kind, "1x1-5000", random_sets(kind, 1, 1, {5000, 5000}), with_host);
    add(kind, "4096x4096-3to16", random_sets(kind, 4096, 4096, {3, 16}),
        {"cross-resident", "cross", "cross-one-core"});
    shapes.push_back({kind.name + "-16x16-100",
                      random_sets(kind, 16, 16, {100, 100}),
                      {"cross-resident", "cross"}});
    add(kind, "32x32-1000", random_sets(kind, 32, 32, {1000, 1000}), with_host);
    with_host.insert(with_host.end(), {"cross-avx2", "cross-shared"});
    add(kind, "184x184-100", random_sets(kind, 184, 184, {100, 100}), with_host);
    add(kind, "2048x2048-100", random_sets(kind, 2048, 2048, {100, 100}), {"cross-resident"});
    add(kind, "512x512-1000", random_sets(kind, 512, 512, {1000, 1000}), {"cross-resident"});
    add(kind, "512x512-50to2000", random_sets(kind, 512, 512, {50, 2000}), {"cross-resident"});
    add(kind, "16x16-10000", random_sets(kind, 16, 16, {10'000, 10'000}), {"cross-resident"});
    add(kind, "1x1-200000", random_sets(kind, 1, 1, {200'000, 200'000}), {"cross-resident"});
  }
  for (const Kind& kind : {dna, local}) {
    add(kind, "1000000-pairs-150", random_sets(kind, 1'000'000, 1'000'000, {150, 150}, pairs),
        {"pairs-resident"});
    std::vector<std::string> routes{"pairs-resident", "pairs-one-core"};
    routes.insert(routes.end(), kind.peers.begin(), kind.peers.end());
    add(kind, "10000-pairs-150", random_sets(kind, 10'000, 10'000, {150, 150}, pairs), routes);
    add(kind, "2048x2048-skewed", [=] { return skewed_sets(kind); }, {"cross-resident", "cross"});
  }
  add(dna, "10000x1000000-3to16-top10", random_sets(dna, 10'000, 1'000'000, {3, 16}, top),
      {"top-resident"});
  add(kinds.text, "words", [text = kinds.text] { return real_words(text, cross); },
      {"cross-resident"});
  add(kinds.text, "words-top10", [text = kinds.text] { return real_words(text, top); },
      {"top-resident", "top"});
  add(local, "20x500000-128", [=] { return database_search(local, 128); }, {"cross-resident"});
  add(local, "20x500000-1024", [=] { return database_search(local, 1024); }, {"cross-resident"});
  add(local, "500x20000-real", [=] { return real_proteins(local); }, {"cross-resident"});
  shapes.push_back({"levenshtein-64x64-3to16",
                    random_sets(dna, 64, 64, {3, 16}),
                    {"cross-resident", "cross", "cross-one-core", "edlib"}});
  return shapes;
}

}  // namespace lockstep::adapters
