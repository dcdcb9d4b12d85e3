// NVML comes with the driver, and its header not with every toolkit, so it is loaded by name.
#include "benches/throttling.hpp"

#include <dlfcn.h>

#include <array>

namespace lockstep::benches {
namespace {

constexpr std::array<std::pair<unsigned long long, const char*>, 5> reasons{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "heat"},
    {0x40, "heat"},
    {0x80, "power brake"},
}};

template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

std::set<std::string> throttling(const gpu::DeviceInfo& card) {
  static const bool is_ready = call_nvml("nvmlInit_v2");
  void* handle = nullptr;
  unsigned long long active = 0;
  if (!is_ready || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", card.bus_id.c_str(), &handle) ||
      !call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", handle, &active)) {
    return {"unknown"};
  }
  std::set<std::string> found;
  for (const auto& [bit, name] : reasons) {
    if ((active & bit) != 0) {
      found.insert(name);
    }
  }
  return found;
}

}  // namespace lockstep::benches
