// Prints the word of a list that is nearest to each argument.
#include <iostream>

#include <lockstep/similarity.hpp>

int main(int argc, char** argv) {
  using namespace lockstep::similarity;
  const std::vector<std::string_view> words{"kernel", "thread", "barrier", "memory"};
  StringList candidates;
  for (const std::string_view word : words) {
    candidates.add(word);
  }
  StringList queries;
  for (int index = 1; index < argc; ++index) {
    queries.add(argv[index]);
  }

  lockstep::Context context;  // the host, a card or both: whichever is fastest
  std::vector<Hit> hits(queries.count());
  Engine(context, {.measure = Measure::levenshtein}).top(queries, candidates, 1, hits);
  for (const Hit& hit : hits) {
    std::cout << words[hit.candidate] << ' ' << hit.score << '\n';
  }
}
