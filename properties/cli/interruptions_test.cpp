// A signal, a full disk or a closed pipe leaves the old file or the new one, and no process.
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>

#include "oracles/whole_file.hpp"
#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::HasSubstr;

class Interruption : public Command {
 protected:
  // The signal comes at the moment when a file appears in the folder.
  void write_until(int signal, const std::string& text) const {
    std::signal(signal, SIG_DFL);
    const int watcher = inotify_init();
    inotify_add_watch(watcher, folder.path().c_str(), IN_CREATE);
    fcntl(watcher, F_SETFL, O_ASYNC);
    fcntl(watcher, F_SETOWN, getpid());
    fcntl(watcher, F_SETSIG, signal);
    oracles::write_whole_file(folder.path() / "file", text);
  }

  const std::string pin = "mkdir k; lockstep_wrong pin --corpus k --update >/dev/null; ";
};

TEST_F(Interruption, ASignalWaitsForTheFile) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const std::string text = std::to_string(signal);
    EXPECT_EXIT(write_until(signal, text), testing::KilledBySignal(signal), "");
    EXPECT_EQ(shell("ls -A; cat file").out, "file\n" + text);
  }
}

TEST_F(Interruption, AFullDiskLeavesTheOldFile) {
  ASSERT_EQ(shell(pin + "lockstep_wrong check none --corpus k --out run.json; echo old >old.html;"
                        R"(echo '{"name": "a", "hex": "", "skew": 0}' >k/none/a.jsonl)")
                .status,
            0);
  const std::string files = "find . -type f | sort | xargs cksum";
  const std::string before = shell(files).out;
  for (const std::string command : {"check none --out old.html", "check none --junit old.html",
                                    "pin none --update", "check unwritten_last"}) {
    // The limit does not hold for a pipe.
    const Finished run =
        shell("(ulimit -f 0; lockstep_wrong " + command + " --corpus k 2>&1) | cat");
    EXPECT_THAT(run.out, testing::ContainsRegex("cannot write .*: File too large")) << command;
    EXPECT_EQ(shell(files).out, before) << command;
  }
  EXPECT_EQ(shell("ulimit -f 1; lockstep report run.json -o old.html").status, 3);
  EXPECT_EQ(shell(files).out, before);
}

TEST_F(Interruption, AFullOutputEndsEvenAnEndlessScan) {
  for (const std::string line :
       {"lockstep list", "(echo 1; yes) | timeout 60 lockstep run scan '\\N'"}) {
    const Finished run = shell(line + " >/dev/full");
    EXPECT_EQ(run.status, 3) << line;
    EXPECT_THAT(run.err, HasSubstr("No space left on device")) << line;
  }
}

TEST_F(Interruption, NoWorkerOutlivesTheCommand) {
  ASSERT_EQ(shell(pin).status, 0);
  for (const std::string signal : {"TERM", "KILL"}) {
    // The pipe ends only when every process that holds it has, and one is in an endless loop.
    const Finished run =
        shell("timeout --foreground -s " + signal +
              " 1 lockstep_wrong check endless_loop --backend emulator --corpus k --out run.json "
              "2>&1 | timeout 20 cat");
    EXPECT_EQ(run.status, 0) << signal;
    EXPECT_EQ(shell("ls -A").out, "k\n") << signal;
  }
}

// The output fills its pipe, so most of the file is still unread when it is cut.
TEST_F(Interruption, AMappedFileThatShrinksIsNamedAndTheNextIsStillDone) {
  const Finished run = shell(
      R"(yes '(1)' | head -n 4000000 >big; echo '(2)' >next
         { lockstep run scan '\B(.*)' big next; echo status $?; } | { read -r a; : >big; tail -n 2; })");
  EXPECT_THAT(run.err, HasSubstr("big: shrank or failed while it was being read"));
  EXPECT_EQ(run.out, "next:1:1:(2)\nstatus 2\n");
}

}  // namespace
}  // namespace lockstep::tests
