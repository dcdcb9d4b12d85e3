#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <lockstep/json.hpp>

#include "properties/support/temporary_folder.hpp"

namespace lockstep::tests {

struct Finished {
  [[nodiscard]] std::vector<Json> json_lines() const {
    std::vector<Json> lines;
    std::istringstream text(out);
    for (std::string line; std::getline(text, line);) {
      lines.push_back(Json::parse(line));
    }
    return lines;
  }

  int status;
  std::string out, err;
};

// Runs shell commands in a folder of its own, with the built `lockstep` on the path.
class Command : public testing::Test {
 protected:
  [[nodiscard]] Finished shell(const std::string& line) const {
    const TemporaryFolder streams;
    streams.write("script", line);
    const std::string command = "cd '" + folder.path().string() + "' && S='" +
                                streams.path().string() +
                                "' && PATH='" LOCKSTEP_PROGRAM_FOLDER
                                "':$PATH sh \"$S/script\" </dev/null >\"$S/out\" 2>\"$S/err\"";
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
  }

  void expect_refusal(const std::string& line, const std::string& cause) const {
    const Finished run = shell(line);
    EXPECT_EQ(run.status, 2) << line;
    EXPECT_THAT(run.err, testing::HasSubstr(cause)) << line;
  }

  TemporaryFolder folder;
};

}  // namespace lockstep::tests
