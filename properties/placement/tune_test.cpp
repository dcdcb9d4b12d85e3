// `tune`, and the profile that it saves.
#include "gpu/placement/profile.hpp"
#include "properties/oracles/toy_workload.hpp"
#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using cli::Status;
using placement::Profile;
using testing::HasSubstr;

class Tune : public ToyHarness {
 protected:
  void SetUp() override {
    ToyHarness::SetUp();
    setenv("XDG_CACHE_HOME", corpus.path().c_str(), 1);
    share_route(0);
  }
  void TearDown() override { unsetenv("XDG_CACHE_HOME"); }

  static void share_route(int device_error) {
    const auto compute = [=](Context& context, const Numbers& input) {
      Numbers copy = input;
      const auto add_error = [&](Context& /*side*/, Backend backend, Part part) {
        for (int& value : part.of(std::span(copy.values))) {
          value += backend == Backend::host ? 0 : device_error;
        }
      };
      const Backend backend = context.begin_call({});
      const Work work{{"toy"}, static_cast<double>(input.values.size()), 1e3};
      context.work_to_place([&] { return work; }) ? context.place(work, {add_error})
                                                  : add_error(context, backend, {});
      return squares_and_sum(copy);
    };
    Toy::route_list = {{"fast", Side::both, in_one_step(compute)}};
  }

  [[nodiscard]] Printed tune(const std::string& filter = "", bool compare = false) const {
    return run(cli::tune, cli::TuneOptions{{}, filter, compare, {}, Backend::emulator});
  }

  [[nodiscard]] std::vector<Profile> saved() const {
    return placement::read_profiles(corpus.path() / "lockstep/splits.json");
  }
};

TEST_F(Tune, TriesEveryWayAtEverySizeAndKeepsWhatItDoesNotTuneAgain) {
  expect(tune(), Status::passed, "toy/ones-2^5");
  const Profile first = saved().at(0);
  EXPECT_EQ(first.machine, Machine::with_card("Lockstep emulator"));
  ASSERT_EQ(first.knowledge.findings.size(), 3);
  for (const auto& finding : first.knowledge.findings) {
    EXPECT_THAT(finding.seconds_per_unit, testing::Each(testing::Optional(testing::Gt(0))));
  }
  Profile other = first;
  other.machine.cpu = "another";
  corpus.write("lockstep/splits.json", placement::profiles_text({other, first}));
  expect(tune("3$", true), Status::passed, "device");
  ASSERT_EQ(saved().size(), 2);
  EXPECT_EQ(saved()[1].knowledge.findings, first.knowledge.findings);
  EXPECT_THAT(saved()[0].knowledge.findings, testing::SizeIs(3));
  EXPECT_THAT(saved()[0].knowledge.findings, testing::Contains(first.knowledge.findings.back()));
}

TEST_F(Tune, SavesNothingIfAShareIsWrong) {
  share_route(1);
  expect(tune("", true), Status::mismatch, "the output is not the host's");
  EXPECT_THAT(saved(), testing::IsEmpty());
}

TEST_F(Tune, AProfileIsUsedOnlyOnItsOwnCard) {
  ASSERT_EQ(tune().status, cli::Status::passed);
  placement::Learner learner;
  std::vector<std::string> notices;
  EXPECT_EQ(load_profile("", learner, notices), "Lockstep emulator");
  EXPECT_EQ(learner.knowledge().findings.size(), 3);
  EXPECT_THAT(notices, testing::IsEmpty());
  load_profile("Another", learner, notices);
  EXPECT_THAT(learner.knowledge().findings, testing::IsEmpty());
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("another CPU, card or build")));
}

TEST_F(Tune, CheckGivesASplitRouteManySharesAndNamesTheOneThatFails) {
  share_route(1);
  expect(check({Backend::emulator}), Status::mismatch, "The host's share was ");
}

using SavedProfile = Command;

TEST_F(SavedProfile, OneThatIsStaleOrDamagedIsIgnoredWithOneNotice) {
  const std::string good = placement::profiles_text({{Machine::with_card("Card"), {}}});
  folder.write("big", std::string(1 << 20, 'a'));
  const std::vector<std::pair<std::string, std::string>> files{
      {good, ""},
      {placement::profiles_text({{{Machine::with_card("").cpu, "Card", "older"}, {}}}),
       "another CPU, card or build"},
      {good.substr(0, 60), "cut short"},
      {"[]", "not a file of split profiles"}};
  for (const auto& [text, notice] : files) {
    folder.write("lockstep/splits.json", text);
    const Finished run = shell("XDG_CACHE_HOME=$PWD lockstep run encoding big big");
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, "big: ascii\nbig: ascii\n");
    EXPECT_THAT(run.err, HasSubstr(notice));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), notice.empty() ? 0 : 1);
  }
}

}  // namespace
}  // namespace lockstep::tests
