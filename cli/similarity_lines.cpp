#include "cli/similarity_lines.hpp"

#include <fmt/format.h>

#include <cstdio>

#include <lockstep/input_file.hpp>

#include "oracles/json_text.hpp"

namespace lockstep::cli {
namespace {

using similarity::Records;
using Kind = SimilarityResult::Kind;

constexpr std::size_t scores_per_block = std::size_t{1} << 16;
constexpr std::size_t blocks_at_once = 64;
constexpr std::size_t max_label_bytes = 60;

std::string_view text_of(similarity::ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A record's name, or a string itself; a long one goes by its number.
std::string label(const Records& records, std::size_t index) {
  const std::string_view text =
      text_of((records.has_names() ? records.names : records.strings)[index]);
  if (!records.has_names() && text.size() > max_label_bytes) {
    return fmt::format("#{}", index);
  }
  return text.empty() ? "\"\"" : printable(text);
}

std::string json_name(const Records& records, std::size_t index) {
  return oracles::json_text(text_of(records.names[index]));
}

class Writer {
 public:
  Writer(const SimilarityResult& result, std::string& out) : result_(&result), out_(&out) {}

  void add_text(std::size_t query) {
    const std::string query_label = label(*result_->queries, query);
    if (result_->kind == Kind::matrix) {
      *out_ += query_label;
      for (std::size_t index = 0; index < result_->per_query; ++index) {
        *out_ += '\t';
        add_number(score(query, index));
      }
      *out_ += '\n';
      return;
    }
    for (std::size_t index = 0; index < result_->per_query; ++index) {
      *out_ +=
          fmt::format("{}\t{}\t{}\n", query_label,
                      label(*result_->candidates, candidate(query, index)), score(query, index));
    }
  }

  void add_json(std::size_t query, Backend backend) {
    *out_ += R"({"query":)";
    add_number(query);
    if (result_->queries->has_names()) {
      *out_ += R"(,"name":)" + json_name(*result_->queries, query);
    }
    add_array("scores", [&](std::size_t index) { add_number(score(query, index)); });
    if (result_->kind == Kind::top) {
      add_array("candidates", [&](std::size_t index) { add_number(candidate(query, index)); });
    }
    if (result_->kind != Kind::matrix && result_->candidates->has_names()) {
      add_array("candidate_names", [&](std::size_t index) {
        *out_ += json_name(*result_->candidates, candidate(query, index));
      });
    }
    out_->append(R"(,"backend":")").append(name(backend)).append("\"}\n");
  }

 private:
  [[nodiscard]] similarity::Score score(std::size_t query, std::size_t index) const {
    const std::size_t place = query * result_->per_query + index;
    return result_->kind == Kind::top ? result_->hits[place].score : result_->scores[place];
  }

  [[nodiscard]] std::size_t candidate(std::size_t query, std::size_t index) const {
    return result_->kind == Kind::top ? result_->hits[query * result_->per_query + index].candidate
                                      : query;
  }

  template <class Number>
  void add_number(Number number) {
    const fmt::format_int digits(number);
    out_->append(digits.data(), digits.size());
  }

  template <class AddElement>
  void add_array(std::string_view key, AddElement add_element) {
    out_->append(",\"").append(key).append("\":[");
    for (std::size_t index = 0; index < result_->per_query; ++index) {
      if (index > 0) {
        *out_ += ',';
      }
      add_element(index);
    }
    *out_ += ']';
  }

  const SimilarityResult* result_;
  std::string* out_;
};

void print_heading(const SimilarityResult& result) {
  std::string heading = result.kind == Kind::matrix ? "query" : "query\tcandidate\tscore";
  for (std::size_t index = 0; result.kind == Kind::matrix && index < result.per_query; ++index) {
    heading += '\t' + label(*result.candidates, index);
  }
  fmt::print("{}\n", heading);
}

}  // namespace

void print_similarity(Context& context, const SimilarityResult& result, Format format) {
  if (format == Format::text) {
    print_heading(result);
  }
  const std::size_t queries = result.queries->strings.count();
  const std::size_t block_queries = scores_per_block / (result.per_query + 8) + 1;
  std::vector<std::string> blocks(blocks_at_once);
  for (std::size_t first = 0; first < queries; first += blocks_at_once * block_queries) {
    const std::size_t count = std::min(blocks_at_once, (queries - first - 1) / block_queries + 1);
    context.parallel_for(count, [&](std::size_t block) {
      std::string text = std::move(blocks[block]);  // apart from its neighbours' cache line
      text.clear();
      Writer writer(result, text);
      for (std::size_t query = first + block * block_queries;
           query < std::min(queries, first + (block + 1) * block_queries); ++query) {
        if (format == Format::text) {
          writer.add_text(query);
        } else {
          writer.add_json(query, context.ran());
        }
      }
      blocks[block] = std::move(text);
    });
    for (const std::string& block : std::span(blocks).first(count)) {
      fmt::print("{}", block);
    }
  }
}

}  // namespace lockstep::cli
