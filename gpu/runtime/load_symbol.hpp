#pragma once

#include <dlfcn.h>

#include <string>

#include <lockstep/error.hpp>

namespace lockstep {

// The library is found on the program's run path, and stays loaded.
inline void* load_symbol(const std::string& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  if (address == nullptr) {
    throw Unavailable(dlerror());
  }
  return address;
}

}  // namespace lockstep
