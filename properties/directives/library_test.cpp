#include <lockstep/directives.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <lockstep/directives_reference.hpp>
#include <lockstep/placed.hpp>

#include "gpu/directives/machine.hpp"
#include "oracles/workloads/directives_grammar.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/support/small_device.hpp"
#include "properties/support/text_bytes.hpp"

namespace lockstep::tests {
namespace {

using namespace directives;

using adapters::repeated;

TEST(DirectivesMachine, TheTableIsTheRulesForEveryByte) {
  constexpr machine::Table table = machine::make_table();
  for (unsigned state = 0; state < machine::state_count; ++state) {
    for (int byte = 0; byte < 256; ++byte) {
      ASSERT_EQ(table.next(state, table.classes[byte]), machine::rules::next_state(state, byte))
          << state << " on " << byte;
    }
  }
}

TEST(DirectivesMacroTable, RefusesWhatIsNoName) {
  for (const char* name : {"", "1A", "A B", "A-B", "(a)", "F(a", "F (a)"}) {
    EXPECT_THAT([&] { MacroTable({{name}}); }, throws<InputError>("is not a macro's name")) << name;
  }
  EXPECT_THAT([] { MacroTable({{"defined"}}); }, throws<InputError>("cannot be a macro's name"));
}

class DirectivesLibrary : public OnBackend {};

TEST_P(DirectivesLibrary, WritesAsManyRecordsAsFitAndCountsAll) {
  const std::array<std::uint64_t, 3> offsets{0, 12, 19};
  const Files files{bytes_of("#if 0\n#else\n#endif\n"), offsets};
  const Found all = find(context(), MacroTable(), files);
  ASSERT_EQ(all.records.size(), 3);
  for (std::size_t room = 0; room <= 4; ++room) {
    Found some{std::vector<Record>(5), std::vector<FileSummary>(2)};
    EXPECT_EQ(find(context(), MacroTable(), files, std::span(some.records).first(room), some.files),
              3);
    std::vector<Record> expected = all.records;
    expected.resize(std::min<std::size_t>(room, 3));
    expected.resize(5);
    EXPECT_EQ(some.records, expected);
    EXPECT_EQ(some.files, (std::vector<FileSummary>{{0, 2, 4}, {2, 1, 1}}));
  }
}

TEST_P(DirectivesLibrary, NoFilesAndEmptyFilesHaveNoRecords) {
  EXPECT_EQ(find(context(), MacroTable(), {{}, std::span<const std::uint64_t>()}), Found());
  EXPECT_EQ(find(context(), MacroTable(), {}), (Found{{}, {{0, 0, 0}}}));
}

TEST_P(DirectivesLibrary, BytesOutsideTheFilesAreNotRead) {
  const std::array<std::uint64_t, 2> offsets{3, 8};
  const Found found = find(context(), MacroTable(), {bytes_of("/* #if 10\n#if"), offsets});
  ASSERT_EQ(found.records.size(), 1);
  EXPECT_EQ(found.records[0].end, 5);
  EXPECT_EQ(found.records[0].value, Value::true_);
}

TEST_P(DirectivesLibrary, BadArgumentsAreNamed) {
  const auto find_in = [&](const std::vector<std::uint64_t>& offsets) {
    return [=, this] { find(context(), MacroTable(), {bytes_of("#if\n"), offsets}); };
  };
  EXPECT_THAT(find_in({0, 5}), throws<InputError>("offsets[1] is 5, past the end of 4 bytes"));
  EXPECT_THAT(find_in({0, 3, 2}), throws<InputError>("offsets[2] is 2, less than"));
  EXPECT_THAT([&] { find(context(), MacroTable(), {bytes_of("#")}, {}, {}); },
              throws<InputError>("room for 0 summaries, but there are 1 files"));
  std::array<std::uint32_t, 2> column{};
  const auto shorter = std::span(column).first(1);
  EXPECT_THAT([&] { classify(context(), {{}, column, shorter, column}, column); },
              throws<InputError>("there are 1 starts, but 2 token types"));
  EXPECT_THAT([&] { classify(context(), MacroTable(), {{}, column, column, column}, column, {}); },
              throws<InputError>("there are 0 values, but 2 token types"));
}

TEST_P(DirectivesLibrary, AFileOf4GiBIsRefusedUnread) {
  constexpr std::size_t size = std::size_t{1} << 32;
  void* unreadable = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(unreadable, MAP_FAILED);
  EXPECT_THAT(
      [&] { find(context(), MacroTable(), {{static_cast<std::uint8_t*>(unreadable), size}}); },
      throws<InputError>("file 0 has 4294967296 bytes, but must be under 4 GiB"));
  munmap(unreadable, size);
}

LOCKSTEP_ON_BACKENDS(DirectivesLibrary, Backend::reference, Backend::host, Backend::emulator,
                     Backend::cuda);

class DirectivesOnDevice : public OnBackend {};

TEST_P(DirectivesOnDevice, ResidentOffsetsAreCheckedAndNeedNotSpanTheBytes) {
  Placed<std::uint8_t> bytes(context(), gpu::Memory::device, bytes_of("/* #if 10\n#if"));
  const auto find_in = [&](const std::vector<std::uint64_t>& offsets) {
    Placed<std::uint64_t> resident(context(), gpu::Memory::device, offsets);
    return find(context(), MacroTable(), {bytes.span(), resident.span()});
  };
  EXPECT_EQ(find_in({3, 8}).records.at(0).end, 5);
  EXPECT_THAT([&] { find_in({0, 9, 8}); }, throws<InputError>("offsets[2] is 8, less than"));
}

TEST_P(DirectivesOnDevice, ABatchMayExceedIt) {
  constexpr std::size_t free_bytes = 256 << 10;
  const std::string file = "#define A\n#if B\n" + repeated("int x; /* # */\n", 100) + "#endif\n";
  const std::string text = repeated(file, 256);
  std::vector<std::uint64_t> offsets;
  for (std::uint64_t offset = 0; offset <= text.size(); offset += file.size()) {
    offsets.push_back(offset);
  }
  const auto found_on = [&](Backend backend) {
    SmallDevice small(free_bytes);
    Context own(small.settings(backend, GetParam(), free_bytes / 8));
    Found found = find(own, MacroTable(), {bytes_of(text), offsets});
    return std::pair(std::move(found.records), std::move(found.files));
  };
  const auto right = found_on(Backend::reference);
  EXPECT_EQ(found_on(GetParam()), right);
  EXPECT_EQ(found_on(Backend::split), right);
}

LOCKSTEP_ON_DEVICES(DirectivesOnDevice);

// At full size but on the emulator, where a tree of three levels must do.
class DirectivesHuge : public OnBackend {
 protected:
  static std::uint32_t scaled(std::uint32_t size) {
    return GetParam() == Backend::emulator ? size / 1000 : size;
  }
  Found find_in(std::string_view text) { return find(context(), MacroTable(), {bytes_of(text)}); }
};

TEST_P(DirectivesHuge, AMillionNestedGroups) {
  const std::uint32_t depth = scaled(1'000'000);
  const Found found =
      find_in(repeated("#if 1\n", depth - 1) + "#if 0\n" + repeated("#endif\n", depth));
  ASSERT_EQ(found.files, (std::vector<FileSummary>{{0, 2 * depth, 0}}));
  for (std::uint32_t level = 0; level < depth; ++level) {
    const Record& opening = found.records[level];
    const Record& closing = found.records[2 * depth - 1 - level];
    ASSERT_EQ(std::tuple(opening.depth, opening.parent, opening.next, opening.state),
              std::tuple(level, level - 1, 2 * depth - 1 - level,
                         level + 1 < depth ? State::live : State::dead));
    ASSERT_EQ(std::tuple(closing.depth, closing.parent, closing.state),
              std::tuple(level, level - 1, State::live));
  }
}

TEST_P(DirectivesHuge, ALineOf100MB) {
  const std::string line = "#define A " + repeated(R"(1'0,'"',"/*" #if 0x )", scaled(5'000'000));
  const Found found = find_in(line + "\n#ifdef A");
  const auto size = static_cast<std::uint32_t>(line.size());
  EXPECT_EQ(found.records,
            (std::vector<Record>{
                {0, size, 1, 0, no_record, no_record, Kind::define, Value::false_, State::live, 0},
                {size + 1, size + 9, 2, 0, no_record, no_record, Kind::ifdef, Value::undecided,
                 State::undecided, 0}}));
}

TEST_P(DirectivesHuge, AnUnclosedCommentOrRawStringHidesTheRest) {
  for (const char* opening : {"/*", "R\"x("}) {
    const Found found = find_in(fmt::format(
        "#if 1\n{}{}", opening, repeated("\n#endif * / )\" R\"y(\"", scaled(5'000'000))));
    EXPECT_EQ(found.files, (std::vector<FileSummary>{{0, 1, 4 | 8}})) << opening;
  }
}

TEST_P(DirectivesHuge, AFileOf1GiB) {
  const std::string unit = fmt::format(
      "#ifndef G\n#define G\n/* {0}\n#if 0 */ auto s = R\"x(\n#endif {0})x\"; // "
      "{0}\n#else\n#endif\n",
      repeated("text ", 67));
  const std::uint32_t units = scaled(1'000'000) / (GetParam() == Backend::emulator ? 10 : 1);
  const std::string text = repeated(unit, units);
  ASSERT_GE(unit.size() * 1'000'000, std::size_t{1} << 30);
  const Found found = find(context(), MacroTable({}, Mode::closed), {bytes_of(text)});
  ASSERT_EQ(found.files, (std::vector<FileSummary>{{0, 4 * units, 0}}));
  for (std::uint32_t index = 0; index < units; ++index) {
    const Record& guard = found.records[4 * index];
    const Record& otherwise = found.records[4 * index + 2];
    ASSERT_EQ(std::tuple(guard.offset, guard.line, guard.next, guard.state, otherwise.state),
              std::tuple(index * unit.size(), 7 * index + 1, 4 * index + 2,
                         index == 0 ? State::live : State::undecided,
                         index == 0 ? State::dead : State::undecided));
  }
}

// Each delimiter, and each place in a piece, defeats some guess.
TEST_P(DirectivesHuge, RawStringsWithManyDelimiters) {
  std::string text;
  const std::uint32_t strings = scaled(200'000);
  for (std::uint32_t index = 0; index < strings; ++index) {
    text +=
        fmt::format("R\"{0}(\n#if /* R\"(){1}\"{2}){0}\"{3}\n#endif\n", index, index + 1,
                    repeated("\n", index % 11 == 0 ? 700 : index % 37), repeated(" x", index % 13));
  }
  const Found found = find_in(text);
  EXPECT_EQ(found.files, (std::vector<FileSummary>{{0, strings, 1}}));
  EXPECT_EQ(found, reference::find({}, Mode::open, {bytes_of(text)}));
}

LOCKSTEP_ON_BACKENDS(DirectivesHuge, Backend::host, Backend::emulator, Backend::cuda);

}  // namespace
}  // namespace lockstep::tests
