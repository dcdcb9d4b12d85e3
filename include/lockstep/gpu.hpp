// For .cu files, which are compiled twice: by nvcc, and by the host compiler for the emulator.
#pragma once

#include <cuda_runtime.h>  // the emulator's build finds its own

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <lockstep/buffer.hpp>
#include <lockstep/phases.hpp>
#include <lockstep/stream.hpp>
#include <lockstep/symbol.hpp>

namespace lockstep::gpu {
namespace detail {

// Not is_trivially_copyable, which NVIDIA's half2 is not.
template <class T>
inline constexpr bool is_plain_data =
    std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>;

template <auto Kernel>
const char* signature() {
  return __PRETTY_FUNCTION__;
}

// Cuts "ns::kernel<3>" out of "... [with auto Kernel = ns::kernel<3>]".
inline std::string_view kernel_name(std::string_view signature) {
  const std::size_t first = signature.find_first_not_of(" &", signature.find('=') + 1);
  return signature.substr(first, signature.size() - first - 1);
}

template <class... Parameters>
struct Call {
  template <std::size_t... Index>
  static void unpack(const void* function, [[maybe_unused]] void* const* arguments,
                     std::index_sequence<Index...> /*unused*/) {
    const auto kernel = reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(function));
    kernel(*static_cast<const Parameters*>(arguments[Index])...);
  }

  static void invoke(const void* function, void* const* arguments) {
    unpack(function, arguments, std::index_sequence_for<Parameters...>{});
  }
};

template <class... Parameters>
void launch(void (*kernel)(Parameters...), std::string_view name, Stream& stream,
            const LaunchShape& shape, std::type_identity_t<Parameters>... values) {
  static_assert((is_plain_data<Parameters> && ...), "a kernel's parameters must be plain data");
  const std::array<void*, sizeof...(Parameters)> arguments{static_cast<void*>(&values)...};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may well be a pointer
  const std::array<std::size_t, sizeof...(Parameters)> sizes{sizeof(Parameters)...};
  KernelCall call{name, reinterpret_cast<const void*>(kernel), arguments, sizes, nullptr};
#ifndef __CUDACC__
  call.invoke = Call<Parameters...>::invoke;
#endif
  stream.device().launch(stream.handle(), call, shape);
}

}  // namespace detail

// kernel<<<grid, block, shared_bytes, stream>>>(arguments...), checked. A launch that needs more
// than 48 KiB of shared memory is granted it.
template <auto Kernel, class... Arguments>
void launch(Stream& stream, const LaunchShape& shape, Arguments&&... arguments) {
  detail::launch(Kernel, detail::kernel_name(detail::signature<Kernel>()), stream, shape,
                 std::forward<Arguments>(arguments)...);
}

}  // namespace lockstep::gpu

// At global scope: makes Table{...} what gpu::kernels<Table>(device) returns for this build.
#ifdef __CUDACC__
#define LOCKSTEP_EXPORT_KERNELS(Table, ...)           \
  template <>                                         \
  const Table& lockstep::gpu::card_kernels<Table>() { \
    static const Table table{__VA_ARGS__};            \
    return table;                                     \
  }
#else
#include <lockstep/emulator/module.hpp>
#define LOCKSTEP_EXPORT_KERNELS(Table, ...)                \
  template <>                                              \
  const bool lockstep::emulator::is_exported<Table> = [] { \
    static const Table table{__VA_ARGS__};                 \
    return add_export(typeid(Table).name(), &table);       \
  }();
#endif
