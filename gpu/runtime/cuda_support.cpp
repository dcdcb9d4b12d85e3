#include "gpu/runtime/cuda_support.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <link.h>
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <atomic>

namespace lockstep::gpu {
namespace {

using GetAttributes = decltype(&cuPointerGetAttributes);

unsigned long long libraries_ever_loaded() {
  unsigned long long loads = 0;
  const auto read_count = [](dl_phdr_info* library, std::size_t /*size*/, void* count) {
    *static_cast<unsigned long long*>(count) = library->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(read_count, &loads);
  return loads;
}

// A process that has not loaded the driver holds no card memory.
GetAttributes query_of_loaded_driver() {
  static std::atomic<GetAttributes> query;
  static std::atomic<unsigned long long> loads_when_absent;
  if (query != nullptr) {
    return query;
  }
  // Looking for it is slow, so that is done again only after some library has been loaded.
  if (const unsigned long long loads = libraries_ever_loaded(); loads != loads_when_absent) {
    if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      query = reinterpret_cast<GetAttributes>(dlsym(driver, "cuPointerGetAttributes"));
    } else {
      loads_when_absent = loads;
    }
  }
  return query;
}

}  // namespace

bool is_card_memory(const void* pointer) {
  const GetAttributes query = query_of_loaded_driver();
  if (query == nullptr) {
    return false;
  }
  unsigned type = 0;
  unsigned managed = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  std::array<void*, 2> values{&type, &managed};
  return query(attributes.size(), attributes.data(), values.data(),
               reinterpret_cast<CUdeviceptr>(pointer)) == CUDA_SUCCESS &&
         type == CU_MEMORYTYPE_DEVICE && managed == 0;
}

void push_nvtx_range(const char* name) noexcept { nvtxRangePushA(name); }
void pop_nvtx_range() noexcept { nvtxRangePop(); }

}  // namespace lockstep::gpu
