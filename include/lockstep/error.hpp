#pragma once

#include <stdexcept>

namespace lockstep {

// The caller's arguments or files are at fault. The program exits 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// This build or machine lacks something that was asked for. The program exits 3.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace gpu {

// A CUDA call failed, or the emulator found a fault. The message names the call or the kernel.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace gpu
}  // namespace lockstep
