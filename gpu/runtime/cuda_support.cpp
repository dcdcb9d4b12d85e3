#include "gpu/runtime/cuda_support.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <link.h>
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <atomic>

namespace lockstep::gpu {
namespace {

unsigned long long libraries_ever_loaded() {
  unsigned long long loads = 0;
  const auto read_count = [](dl_phdr_info* library, std::size_t /*size*/, void* count) {
    *static_cast<unsigned long long*>(count) = library->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(read_count, &loads);
  return loads;
}

// A process that has not loaded the driver holds no card memory and no context.
void* loaded_driver() {
  static std::atomic<void*> driver;
  static std::atomic<unsigned long long> loads_when_absent;
  if (driver != nullptr) {
    return driver;
  }
  // Looking for it is slow, so that is done again only after some library has been loaded.
  if (const unsigned long long loads = libraries_ever_loaded(); loads != loads_when_absent) {
    if (void* found = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      driver = found;
    } else {
      loads_when_absent = loads;
    }
  }
  return driver;
}

#define LOCKSTEP_DRIVER_FUNCTION(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(loaded_driver(), #name))

}  // namespace

Memory memory_to_a_card(const void* pointer) {
  if (loaded_driver() == nullptr) {
    return Memory::pageable;
  }
  static const auto query = LOCKSTEP_DRIVER_FUNCTION(cuPointerGetAttributes);
  unsigned type = 0;
  unsigned managed = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  std::array<void*, 2> values{&type, &managed};
  if (query(attributes.size(), attributes.data(), values.data(),
            reinterpret_cast<CUdeviceptr>(pointer)) != CUDA_SUCCESS ||
      type == 0) {
    return Memory::pageable;
  }
  if (managed != 0) {
    return Memory::managed;
  }
  return type == CU_MEMORYTYPE_DEVICE ? Memory::device : Memory::pinned;
}

bool is_card_open(int ordinal) {
  if (loaded_driver() == nullptr) {
    return false;
  }
  static const auto get_device = LOCKSTEP_DRIVER_FUNCTION(cuDeviceGet);
  static const auto get_state = LOCKSTEP_DRIVER_FUNCTION(cuDevicePrimaryCtxGetState);
  CUdevice device = 0;
  unsigned flags = 0;
  int is_active = 0;
  return get_device(&device, ordinal) == CUDA_SUCCESS &&
         get_state(device, &flags, &is_active) == CUDA_SUCCESS && is_active != 0;
}

void push_nvtx_range(const char* name) noexcept { nvtxRangePushA(name); }
void pop_nvtx_range() noexcept { nvtxRangePop(); }

}  // namespace lockstep::gpu
