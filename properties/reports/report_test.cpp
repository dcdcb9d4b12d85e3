#include <pugixml.hpp>

#include "properties/support/command.hpp"
#include "properties/support/made_runs.hpp"

namespace lockstep::tests {
namespace {

using benches::Row;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* hostile = "</td><script>document.title='taken'</script><img src=//x>&amp;|";

class Report : public Command {
 protected:
  void SetUp() override {
    std::vector<Row> rows;
    for (const std::uint64_t work : {1000, 100'000}) {
      Row row = timed_row("text-" + std::to_string(work), 1e-3);
      row.work = work;
      row.ceiling = "memory";
      row.ceiling_share = 0.5;
      rows.push_back(row);
      row.route = hostile;
      row.is_peer = true;
      row.rival = "r";
      rows.push_back(row);
    }
    for (const auto& [backend, share] :
         {std::pair("cuda", 0), {"split", 500}, {"auto", 430}, {"host", 1000}}) {
      Row& row = rows.emplace_back(timed_row("rung", 1e-3));
      row.ladder = "ladder";
      row.backend = backend;
      row.host_share = share;
    }
    benches::Run run = run_of(rows);
    folder.write("new.json", run_file_text(run));
    run.date = "2029-01-01T00:00:00Z";
    run.rows.push_back(timed_row("removed", 1e-3));
    run.rows.front().repetitions = timed_row("", 2e-3).repetitions;
    folder.write("old.json", run_file_text(run));
    ASSERT_EQ(shell("for i in 1 2; do CUDA_VISIBLE_DEVICES= lockstep check encoding --input "
                    "old.json new.json "
                    "--shard $i/2 --out check$i.json; done")
                  .status,
              0);
  }
};

TEST_F(Report, MarkdownHasEverySection) {
  const Finished run = shell("lockstep report *.json -o r.md && cat r.md");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("| Route | cuda | emulator | host | split |"));
  EXPECT_THAT(run.out, HasSubstr("| classify-batch | not run | 2 passed | 2 passed |  |"));
  EXPECT_THAT(run.out, ContainsRegex("50% of memory . upload 333 us, kernel 66[0-9] us"));
  EXPECT_THAT(run.out, HasSubstr("| the card's ceiling |"));
  EXPECT_THAT(run.out, ContainsRegex("auto . [01][0-9.]*x at 43%"));
  EXPECT_THAT(run.out,
              ContainsRegex("text-1000/cuda/r . 2 . 2.0[01] ms . [0-9.]+ [mu]s . -(49|50)"));
  EXPECT_THAT(run.out, HasSubstr("<img src=//x>&amp;\\| (peer)`"));
  EXPECT_THAT(run.out, ContainsRegex("removed/cuda/r [^\n]* 2029-01-01T00:00:00Z, build build"));
  EXPECT_EQ(shell("mkfifo p.md; timeout 20 cat p.md >got & lockstep report *.json -o p.md; wait; "
                  "test -p p.md && cmp got r.md")
                .status,
            0)
      << "a pipe is written to, not replaced";
  expect_refusal("lockstep report new.json -o r.pdf", "must end in .html, .md or .svg");
}

TEST_F(Report, ARowIsHeldAgainstItsFastestPeer) {
  std::vector<Row> rows{timed_row("a", 1e-3, 1e-9), timed_row("b", 1e-3, 1e-9)};
  for (const auto& [shape, route, seconds] : {std::tuple("a", "slow", 9e-3),
                                              {"a", hostile, 4e-3},
                                              {"b", "faster", 0.5e-3},
                                              {"without-ours", "alone", 1e-3}}) {
    Row& peer = rows.emplace_back(timed_row(shape, seconds, 1e-9));
    peer.route = route;
    peer.is_peer = true;
    peer.rival = "r";
  }
  folder.write("peers", run_file_text(run_of(rows)));
  EXPECT_THAT(shell("lockstep report peers").out,
              ContainsRegex("w/a/cuda/r . 4x . `</td>[^\n]*\n. w/b/cuda/r . 0.5x . faster .\n\n"));

  ASSERT_EQ(shell("lockstep report peers -o r.svg").status, 0);
  pugi::xml_document picture;
  ASSERT_TRUE(picture.load_file((folder.path() / "r.svg").c_str()));
  EXPECT_EQ(
      picture.select_node("//text[.='w/a/cuda/r']/following-sibling::text").node().text().get(),
      std::string("4x ") + hostile);
  expect_refusal("lockstep report check1.json check2.json -o r.svg",
                 "these runs have no such rows");
}

using PublishedReport = Command;

TEST_F(PublishedReport, IsWhatItsRunFilesGive) {
  const std::string stem = (std::filesystem::current_path() / "reports/current/h100").string();
  const Finished run = shell("s='" + stem + R"('; for end in .md .html -peers.svg; do
      lockstep report "$s"-*.json -o r$end && cmp r$end "$s$end" || exit; done)");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

// A frame gives the report a width of our choosing, and the page round it takes its measure.
TEST_F(Report, InABrowserItFitsFetchesNothingAndKeepsNamesAsText) {
  folder.write("probe.html", R"(<body><script>
    for (const [width, scheme] of [[360, 'dark'], [1400, 'light']]) {
      const frame = document.createElement('iframe');
      frame.style = `width: ${width}px; color-scheme: ${scheme}`;
      frame.src = 'r.html';
      frame.onload = () => {
        const page = frame.contentDocument, view = frame.contentWindow;
        const count = selector => page.querySelectorAll(selector).length;
        const bar = [...page.querySelector('.bar').children].map(part => part.offsetWidth);
        document.body.append(`(${width}: title ${page.title}; ` +
          `overflow ${page.documentElement.scrollWidth > width}; ` +
          `foreign ${count('script, img, link') + view.performance.getEntriesByType('resource').length}; ` +
          `text ${page.body.textContent.includes('<script>')}; charts ${count('figure svg')}; ` +
          `marks ${count('.mark')}; bar ${(bar[1] / bar[0]).toFixed(0)}; ` +
          `page ${view.getComputedStyle(page.body).backgroundColor})`);
      };
      document.body.append(frame);
    }</script>)");
  const Finished run = shell(
      "lockstep report *.json -o r.html && HOME=$PWD timeout 120 chromium --headless --no-sandbox "
      "--disable-gpu "
      "--disable-background-networking --user-data-dir=browser --allow-file-access-from-files "
      "--dump-dom "
      "\"file://$PWD/probe.html\"");
  ASSERT_EQ(run.status, 0) << run.err;
  const std::string both =
      ": title Lockstep report; overflow false; foreign 0; text true; charts 2; marks 1; bar 2; "
      "page ";
  EXPECT_THAT(run.out, HasSubstr("(360" + both + "rgb(17, 21, 27))"));
  EXPECT_THAT(run.out, HasSubstr("(1400" + both + "rgb(255, 255, 255))"));
}

}  // namespace
}  // namespace lockstep::tests
