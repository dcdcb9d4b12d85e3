#pragma once

#include <string>

namespace lockstep {

// What times depend on. It names no host or user.
struct Machine {
  // With this process's CPU and build.
  static Machine with_card(std::string card);

  bool operator==(const Machine&) const = default;

  std::string cpu;    // its model, and how many threads the process may use
  std::string card;   // empty if there is none
  std::string build;  // a digest of the libraries' source, compilers and options
};

// The least of the machine's, its container's and what `ulimit -v` allows.
double memory_bytes();

}  // namespace lockstep
