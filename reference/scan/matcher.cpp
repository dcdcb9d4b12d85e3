// A backtracking search of the pattern's tree. A path holds the list of what is still to do.
#include <lockstep/scan_reference.hpp>

#include <utility>

#include "reference/scan/atoms.hpp"

// NOLINTBEGIN(misc-no-recursion): search() bounds the depth
namespace lockstep::scan::reference {
namespace {

using syntax::Node;
using Type = Node::Type;

// Something to do: a node from its start, or to go on with one. For a sequence or a count,
// `progress` is the parts done. For a bind or brackets, it is 1 once inside.
struct Task {
  const Node* node;
  unsigned progress = 0;
  std::size_t token = 0;  // where a bind began, or the limit outside brackets
  Registers outside{};    // at the Open

  auto operator<=>(const Task&) const = default;
};

// A choice point is known by what is left to do, which tells the copies of a count apart.
using ChoicePoint = std::vector<std::pair<const Node*, unsigned>>;

struct Path {
  std::size_t token = 0;
  std::vector<Task> tasks;  // the next is last
  std::size_t limit = 0;    // it sees no token from here on
  Registers registers{};
  std::size_t kept = SIZE_MAX;     // by \K
  std::set<ChoicePoint> chosen{};  // since the last token was consumed

  auto operator<=>(const Path&) const = default;
};

using Result = std::optional<Path>;

bool can_match_nothing(const Node& node) {
  switch (node.type) {
    case Type::atom:
    case Type::balanced:
      return false;
    case Type::sequence:
      return std::ranges::all_of(node.parts, can_match_nothing);
    default:
      return node.count.least == 0 || node.parts.empty() ||
             std::ranges::any_of(node.parts, can_match_nothing);
  }
}

class Matcher {
 public:
  Matcher(const Node& root, ByteView text, const TokenList& tokens)
      : tokens_(text, tokens), partners_(tokens_.count(), SIZE_MAX), commas_{0} {
    note_references(root);
    std::vector<std::size_t> opens;
    for (std::size_t token = 0; token < tokens_.count(); ++token) {
      const std::string_view bytes = tokens_.bytes(token);
      commas_.push_back(commas_.back() + (is_comma(token) ? 1 : 0));
      if (tokens_.kind(token) == Kind::open) {
        opens.push_back(token);
      } else if (tokens_.kind(token) == Kind::close && !opens.empty() &&
                 std::string_view("([{").find(tokens_.bytes(opens.back())) ==
                     std::string_view(")]}").find(bytes)) {
        partners_[opens.back()] = token;
        opens.pop_back();
      }
    }
  }

  // The stack has a bound, so a path that is too deep is searched first, and then remembered.
  Result search(const Path& path) {
    known_.erase(known_.begin(), known_.lower_bound({path.token, {}}));
    for (std::vector<Path> waiting{path};;) {
      try {
        depth_ = 0;
        Result result = follow(waiting.back());
        known_[waiting.back()] = result;
        waiting.pop_back();
        if (waiting.empty()) {
          return result;
        }
      } catch (const TooDeep& deep) {
        waiting.push_back(deep.path);
      }
    }
  }

  [[nodiscard]] std::size_t next_significant(std::size_t token, std::size_t limit) const {
    while (token < limit && tokens_.kind(token) == Kind::whitespace) {
      ++token;
    }
    return token;
  }

 private:
  struct TooDeep {
    Path path;
  };

  void note_references(const syntax::Atom& atom) {
    if (atom.type == syntax::Atom::Type::reference) {
      referenced_.insert(atom.text);
    }
    for (const auto* list : {&atom.members, &atom.also, &atom.except}) {
      for (const syntax::Atom& member : *list) {
        note_references(member);
      }
    }
  }

  void note_references(const Node& node) {
    note_references(node.atom);
    for (const Node& part : node.parts) {
      note_references(part);
    }
  }

  [[nodiscard]] bool is_comma(std::size_t token) const {
    return tokens_.kind(token) != Kind::whitespace && tokens_.bytes(token) == ",";
  }

  [[nodiscard]] std::optional<std::size_t> previous_significant(std::size_t token) const {
    while (token > 0) {
      if (tokens_.kind(--token) != Kind::whitespace) {
        return token;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool reaches_line_edge(Offset at, Offset step) const {
    const Text& text = tokens_.text();
    while (is_blank(text[at]) && text[at] != '\n') {
      at += step;
    }
    return text[at] == '\n' || text[at] == no_byte;
  }

  [[nodiscard]] bool holds(const Node& test, const Path& path) const {
    const std::size_t next = next_significant(path.token, path.limit);
    if (next == path.limit) {
      return test.type == Type::guard && test.text.empty() != test.is_negated;
    }
    const auto previous = previous_significant(next);
    switch (test.type) {
      case Type::guard:
        return (tokens_.text().slice(tokens_.start(next), tokens_.text().size()).find(test.text) !=
                std::string_view::npos) != test.is_negated;
      case Type::field:
        return commas_[next] == test.commas && (!previous || is_comma(*previous));
      case Type::line_start:
        return reaches_line_edge(tokens_.start(next) - 1, -1);
      case Type::line_end:
        return reaches_line_edge(tokens_.start(next + 1), 1);
      case Type::input_start:
        return !previous;
      default:
        return next_significant(next + 1, tokens_.count()) == tokens_.count();
    }
  }

  static bool consume_to(Path& path, std::size_t token) {
    path.token = token;
    path.chosen.clear();
    return true;
  }

  bool take_atom(const syntax::Atom& atom, Path& path) {
    const std::size_t token =
        atom.takes_whitespace() ? path.token : next_significant(path.token, path.limit);
    return token < path.limit && tokens_.passes(atom, token, path.registers) &&
           consume_to(path, token + 1);
  }

  bool take_bind(const Task& task, Path& path) const {
    const bool is_used = referenced_.contains(task.node->text);
    if (task.progress == 0) {
      path.tasks.push_back({task.node, 1, is_used ? path.token : 0});
      path.tasks.push_back({&task.node->parts.front()});
    } else if (is_used) {
      const std::size_t first = next_significant(task.token, path.token);
      path.registers[task.node->text] =
          tokens_.text().slice(tokens_.start(first), tokens_.start(path.token));
    }
    return true;
  }

  static void restore_scoped(const Node& node, const Registers& outside, Registers& registers) {
    if (node.type == Type::bind && node.is_scoped) {
      registers[node.text] = outside.contains(node.text) ? outside.at(node.text) : "";
    }
    if (node.type != Type::balanced) {
      for (const Node& part : node.parts) {
        restore_scoped(part, outside, registers);
      }
    }
  }

  bool take_brackets(const Task& task, Path& path) const {
    const Node& node = *task.node;
    const std::size_t next = next_significant(path.token, path.limit);
    if (task.progress == 1) {
      restore_scoped(node.parts.front(), task.outside, path.registers);
      return next == std::exchange(path.limit, task.token) && consume_to(path, next + 1);
    }
    if (next == path.limit || partners_[next] == SIZE_MAX) {
      return false;
    }
    if (node.parts.empty()) {
      return consume_to(path, partners_[next] + 1);
    }
    path.tasks.push_back({&node, 1, std::exchange(path.limit, partners_[next]), path.registers});
    path.tasks.push_back({&node.parts.front()});
    return tokens_.bytes(next) == node.text && consume_to(path, next + 1);
  }

  Result alone(const Node& node, const Path& path) {
    return follow({path.token, {{&node}}, path.limit, path.registers});
  }

  bool take_atomic(const Node& node, Path& path) {
    const Result result = alone(node.parts.front(), path);
    if (result) {
      path.registers = result->registers;
    }
    return result && (result->token == path.token || consume_to(path, result->token));
  }

  // Does a task that leaves no choice. Returns whether the path lives.
  bool take(const Task& task, Path& path) {
    const Node& node = *task.node;
    switch (node.type) {
      case Type::atom:
        return take_atom(node.atom, path);
      case Type::sequence:
        if (task.progress < node.parts.size()) {
          path.tasks.push_back({&node, task.progress + 1});
          path.tasks.push_back({&node.parts[task.progress]});
        }
        return true;
      case Type::bind:
        return take_bind(task, path);
      case Type::balanced:
        return take_brackets(task, path);
      case Type::atomic:
        return take_atomic(node, path);
      case Type::commit:
        for (const Node& branch : node.parts) {
          if (alone(branch, path)) {
            path.tasks.push_back({&branch});
            return true;
          }
        }
        return false;
      case Type::keep:
        path.kept = next_significant(path.token, path.limit);
        return true;
      default:
        return holds(node, path);
    }
  }

  // Returns false if the path has been at this choice point since it last consumed a token.
  static bool is_new_choice(const Task& task, Path& path) {
    ChoicePoint point{{task.node, task.progress}};
    for (const Task& later : path.tasks) {
      point.emplace_back(later.node, later.progress);
    }
    const bool is_in_loop = std::ranges::any_of(
        point, [](const auto& part) { return part.first->count.most == syntax::unbounded; });
    return !is_in_loop || path.chosen.insert(point).second;
  }

  static Path with(Path path, std::initializer_list<Task> tasks) {
    path.tasks.insert(path.tasks.end(), tasks);
    return path;
  }

  Result choose_branch(const Task& task, Path& path) {
    Result best;
    if (!is_new_choice(task, path)) {
      return best;
    }
    for (const Node& branch : task.node->parts) {
      Result result = follow(with(path, {{&branch}}));
      if (result && task.node->type == Type::choice) {
        return result;
      }
      if (result && (!best || result->token > best->token)) {
        best = std::move(result);
      }
    }
    return best;
  }

  Result choose_count(const Task& task, Path& path) {
    const Node& part = task.node->parts.front();
    const syntax::Count count = task.node->count;
    // A loop comes back to the choice after its last needed copy. `A*` needs none, unless A can
    // match nothing.
    const unsigned loop = std::max(count.least, can_match_nothing(part) ? 1U : 0U);
    const unsigned progress =
        count.most == syntax::unbounded ? std::min(task.progress + 1, loop) : task.progress + 1;
    if (task.progress == count.most) {
      return follow(path);
    }
    if (task.progress < count.least) {
      return follow(with(path, {{task.node, progress}, {&part}}));
    }
    if (!is_new_choice(task, path)) {
      return std::nullopt;
    }
    const Path again = with(path, {{task.node, progress}, {&part}});
    const Result result = follow(count.is_lazy ? path : again);
    return result ? result : follow(count.is_lazy ? again : path);
  }

  Result follow_anew(Path path) {
    while (!path.tasks.empty()) {
      const Task task = path.tasks.back();
      path.tasks.pop_back();
      if (task.node->type == Type::choice || task.node->type == Type::longest) {
        return choose_branch(task, path);
      }
      if (task.node->type == Type::repeat) {
        return choose_count(task, path);
      }
      if (!take(task, path)) {
        return std::nullopt;
      }
    }
    return path;
  }

  // The first way to finish the path's tasks.
  Result follow(const Path& path) {
    constexpr unsigned max_depth = 500;
    if (const auto found = known_.find(path); found != known_.end()) {
      return found->second;
    }
    if (++depth_ > max_depth) {
      throw TooDeep{path};
    }
    Result result = follow_anew(path);
    --depth_;
    return known_[path] = std::move(result);
  }

  TokenTests tokens_;
  std::vector<std::size_t> partners_;
  std::vector<std::uint64_t> commas_;  // before each token
  std::set<std::string> referenced_;
  std::map<Path, Result> known_;
  unsigned depth_ = 0;
};

}  // namespace

std::vector<Span> find(const syntax::Pattern& pattern, ByteView text, const TokenList& tokens) {
  Matcher matcher(pattern.root, text, tokens);
  const std::size_t count = tokens.kinds.size();
  std::vector<Span> spans;
  for (std::size_t start = matcher.next_significant(0, count); start < count;) {
    const Result result = matcher.search({start, {{&pattern.root}}, count});
    if (result && result->token > start) {
      const std::size_t first = result->kept == SIZE_MAX ? start : result->kept;
      spans.push_back({tokens.starts[first], tokens.starts[result->token]});
      start = result->token;
    } else if (pattern.is_contiguous) {
      break;
    } else {
      ++start;
    }
    start = matcher.next_significant(start, count);
  }
  return spans;
}

}  // namespace lockstep::scan::reference
// NOLINTEND(misc-no-recursion)
