#include "cli/similarity_lines.hpp"

#include <lockstep/input_file.hpp>

#include "cli/text_output.hpp"
#include "gpu/runtime/in_order.hpp"

namespace lockstep::cli {
namespace {

using similarity::Records;
using Kind = SimilarityResult::Kind;

constexpr std::size_t scores_per_block = std::size_t{1} << 15;
constexpr std::size_t max_label_bytes = 60;

std::string_view text_of(similarity::ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// What one thread formats at a time: some results of some queries.
struct ScoreBlock {
  std::size_t first_query, end_query;
  std::size_t first, end;
};

class ScoreWriter {
 public:
  ScoreWriter(const SimilarityResult& result, ScoreBlock block) : result_(&result), block_(block) {}

  OutputText heading() && {
    add_text(out_, starts_row() ? "query" : "");
    for (std::size_t candidate = block_.first; candidate < block_.end; ++candidate) {
      out_.push_back('\t');
      add_label(*result_->candidates, candidate);
    }
    add_text(out_, ends_row() ? "\n" : "");
    return std::move(out_);
  }

  OutputText rows(Format format, Backend backend) && {
    const std::string json_end = fmt::format(",\"backend\":\"{}\"}}\n", name(backend));
    for (std::size_t query = block_.first_query; query < block_.end_query; ++query) {
      if (format == Format::jsonl) {
        add_json(query, json_end);
      } else if (result_->kind == Kind::matrix) {
        add_matrix_row(query);
      } else {
        add_hit_lines(query);
      }
    }
    return std::move(out_);
  }

 private:
  [[nodiscard]] bool starts_row() const { return block_.first == 0; }
  [[nodiscard]] bool ends_row() const { return block_.end == result_->per_query; }

  [[nodiscard]] std::size_t start_of(std::size_t query) const {
    return (query - result_->first_query) * result_->per_query;
  }

  [[nodiscard]] similarity::Hit hit(std::size_t query, std::size_t index) const {
    const std::size_t place = start_of(query) + index;
    return result_->kind == Kind::top
               ? result_->hits[place]
               : similarity::Hit{static_cast<std::uint32_t>(query), result_->scores[place]};
  }

  // A record's name, or a string itself; a long one goes by its number.
  void add_label(const Records& records, std::size_t index) {
    const std::string_view text =
        text_of((records.has_names() ? records.names : records.strings)[index]);
    if (!records.has_names() && text.size() > max_label_bytes) {
      out_.push_back('#');
      add_number(out_, index);
    } else if (needs_no_escape(text)) {
      add_text(out_, text.empty() ? "\"\"" : text);
    } else {
      add_text(out_, printable(text));
    }
  }

  // Of a matrix, with a separator before each but the row's first.
  void add_scores(std::size_t query, char separator) {
    const auto row = std::span(result_->scores).subspan(start_of(query), block_.end);
    add_at_most(out_, (block_.end - block_.first) * most_number_bytes, [&](char* at) {
      for (std::size_t index = block_.first; index < row.size(); ++index) {
        *at = separator;
        at = put_number(at + (index > 0 ? 1 : 0), row[index]);
      }
      return at;
    });
  }

  void add_matrix_row(std::size_t query) {
    if (starts_row()) {
      add_label(*result_->queries, query);
      add_text(out_, block_.end > 0 ? "\t" : "");
    }
    add_scores(query, '\t');
    add_text(out_, ends_row() ? "\n" : "");
  }

  void add_hit_lines(std::size_t query) {
    for (std::size_t index = block_.first; index < block_.end; ++index) {
      const auto [candidate, score] = hit(query, index);
      add_label(*result_->queries, query);
      out_.push_back('\t');
      add_label(*result_->candidates, candidate);
      out_.push_back('\t');
      add_number(out_, score);
      out_.push_back('\n');
    }
  }

  void add_json(std::size_t query, std::string_view json_end) {
    if (starts_row()) {
      add_text(out_, R"({"query":)");
      add_number(out_, query);
      if (result_->queries->has_names()) {
        add_text(out_, R"(,"name":)");
        add_json_string(out_, text_of(result_->queries->names[query]));
      }
      add_text(out_, R"(,"scores":[)");
    }
    if (result_->kind == Kind::matrix) {
      add_scores(query, ',');
    } else {
      add_json_hits(query);
    }
    if (ends_row()) {
      out_.push_back(']');
      add_text(out_, json_end);
    }
  }

  // From within the first array to within the last.
  void add_json_hits(std::size_t query) {
    const auto add_array = [&](std::string_view opening, const auto& add_element) {
      add_text(out_, opening);
      for (std::size_t index = 0; index < result_->per_query; ++index) {
        if (index > 0) {
          out_.push_back(',');
        }
        add_element(hit(query, index));
      }
    };
    add_array("", [&](similarity::Hit one) { add_number(out_, one.score); });
    if (result_->kind == Kind::top) {
      add_array(R"(],"candidates":[)",
                [&](similarity::Hit one) { add_number(out_, one.candidate); });
    }
    if (result_->candidates->has_names()) {
      add_array(R"(],"candidate_names":[)", [&](similarity::Hit one) {
        add_json_string(out_, text_of(result_->candidates->names[one.candidate]));
      });
    }
  }

  const SimilarityResult* result_;
  ScoreBlock block_;
  OutputText out_;
};

// A block is some whole rows or, if rows may be cut, a stretch of a long one.
template <class Write>
void print_blocks(ScoreBlock whole, bool may_cut_rows, const Write& write) {
  const std::size_t rows = scores_per_block / (whole.end + 4) + 1;
  const std::size_t columns = may_cut_rows ? scores_per_block : whole.end;
  ScoreBlock next = whole;
  run_in_order(
      [&]() -> std::optional<ScoreBlock> {
        if (next.first_query == whole.end_query) {
          return std::nullopt;
        }
        const ScoreBlock block{next.first_query, std::min(next.first_query + rows, whole.end_query),
                               next.first, std::min(next.first + columns, whole.end)};
        next.first = block.end == whole.end ? 0 : block.end;
        next.first_query = next.first == 0 ? block.end_query : block.first_query;
        return block;
      },
      write, [](const OutputText& text) { print_output(text); });
}

}  // namespace

void print_similarity(const SimilarityResult& result, Format format, Backend ran) {
  const bool is_matrix = result.kind == Kind::matrix;
  if (format == Format::text && result.first_query == 0) {
    if (is_matrix) {
      print_blocks({0, 1, 0, result.per_query}, true,
                   [&](ScoreBlock block) { return ScoreWriter(result, block).heading(); });
    } else {
      fmt::print("query\tcandidate\tscore\n");
    }
  }
  print_blocks({result.first_query, result.end_query, 0, result.per_query},
               is_matrix || format == Format::text,
               [&](ScoreBlock block) { return ScoreWriter(result, block).rows(format, ran); });
}

}  // namespace lockstep::cli
