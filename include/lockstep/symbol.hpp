// For .cu files: cudaMemcpyToSymbol and cudaMemcpyFromSymbol, for the card and the emulator alike.
#pragma once

#include <cuda_runtime.h>  // the emulator's build finds its own

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <lockstep/stream.hpp>

namespace lockstep::gpu {
namespace detail {

// An array of any rank is a row of its elements, and any other variable is a row of one.
template <class Variable>
using ElementOf = std::remove_cv_t<std::remove_all_extents_t<std::remove_reference_t<Variable>>>;

inline void* address_on([[maybe_unused]] const Device& device, const volatile void* symbol) {
  void* address = const_cast<void*>(symbol);
#ifdef __CUDACC__
  const auto check = [](cudaError_t status) {
    if (status != cudaSuccess) {
      cudaGetLastError();  // or the next launch would report it again
      throw Error(std::string("cudaGetSymbolAddress: ") + cudaGetErrorString(status));
    }
  };
  // Each card has its own copy of the variable.
  int current = 0;
  int wanted = 0;
  check(cudaGetDevice(&current));
  check(cudaDeviceGetByPCIBusId(&wanted, device.info().bus_id.c_str()));
  check(cudaSetDevice(wanted));
  const cudaError_t found = cudaGetSymbolAddress(&address, const_cast<const void*>(symbol));
  check(cudaSetDevice(current));
  check(found);
#endif
  return address;
}

template <class Variable>
std::span<ElementOf<Variable>> elements_of(const Device& device, Variable& symbol,
                                           std::size_t first, std::size_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the variable may well hold pointers
  constexpr std::size_t size = sizeof(Variable) / sizeof(ElementOf<Variable>);
  if (first > size || count > size - first) {
    throw InputError("cannot copy " + std::to_string(count) + " elements from element " +
                     std::to_string(first) + " of a variable that has " + std::to_string(size));
  }
  return {static_cast<ElementOf<Variable>*>(address_on(device, std::addressof(symbol))) + first,
          count};
}

}  // namespace detail

// Copies into a `__constant__` or `__device__` variable, from its element `first` on, in the
// stream's order. Throws InputError if the values do not fit.
template <auto& Symbol>
void copy_to_symbol(Stream& stream, std::span<const detail::ElementOf<decltype(Symbol)>> values,
                    std::size_t first = 0) {
  static_assert(!std::is_const_v<std::remove_reference_t<decltype(Symbol)>>,
                "the variable is const, so kernels may have its first value compiled in");
  stream.copy(values, detail::elements_of(stream.device(), Symbol, first, values.size()));
}

// The reverse. The values are there after the stream's next wait.
template <auto& Symbol>
void copy_from_symbol(Stream& stream, std::span<detail::ElementOf<decltype(Symbol)>> values,
                      std::size_t first = 0) {
  const auto elements = detail::elements_of(stream.device(), Symbol, first, values.size());
#ifndef __CUDACC__
  stream.wait();  // to the emulator the variable is pageable memory, which a copy reads at once
#endif
  stream.copy(elements, values);
}

}  // namespace lockstep::gpu
