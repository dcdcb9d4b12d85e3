#pragma once

#include <string>
#include <vector>

#include <lockstep/directives_types.hpp>

#include "cli/run_commands.hpp"
#include "cli/text_output.hpp"

namespace lockstep::cli {

struct Printout {
  void print() const;

  OutputText out, err;
};

// What `run directives` prints for one file. Several threads may each write some of it.
class DirectiveLines {
 public:
  struct File {
    directives::ByteView source;
    std::span<const directives::Record> records;
    directives::FileSummary summary;
    Backend backend;
  };

  // The source and the records must outlive it.
  DirectiveLines(const std::string& path, const File& file, Format format);

  // No record makes it write more.
  [[nodiscard]] std::size_t most_bytes_per_record() const;
  void add_records(Printout& printout, std::size_t begin, std::size_t end) const;
  // After the last record.
  void add_ending(Printout& printout) const;

 private:
  void add_json(OutputText& out, const directives::Record& record) const;
  void add_group(OutputText& out, const directives::Record& record) const;
  [[nodiscard]] OutputText& faults_of(Printout& printout) const;

  File file_;
  Format format_;
  std::string name_;
  std::string json_start_, json_end_;
  std::vector<directives::Fault> faults_;  // of each record, if the file has any
};

}  // namespace lockstep::cli
