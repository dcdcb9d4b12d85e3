// Lets a library call take its arrays in any kind of memory.
#pragma once

#include <span>
#include <vector>

#include <lockstep/context.hpp>

namespace lockstep::gpu {

// Whether kernels should use the array where it lies.
template <class T>
bool is_resident(Context& context, std::span<T> array) {
  if (array.empty()) {
    return true;
  }
  const Memory memory = context.device().memory_of(array.data());
  return memory == Memory::device || memory == Memory::managed;
}

// Waits for the stream if the host could touch any of these arrays once the call returns.
template <class... T>
void wait_unless_all_on_device(Context& context, std::span<T>... arrays) {
  if (((!arrays.empty() && context.device().memory_of(arrays.data()) != Memory::device) || ...)) {
    context.stream().wait();
  }
}

// The array itself if it is resident, or else a copy in the scratch.
template <class T>
std::span<const T> make_resident(Context& context, Scratch& scratch, std::span<const T> array) {
  if (is_resident(context, array)) {
    return array;
  }
  const std::span<T> copy = scratch.take<T>(array.size());
  context.upload(array, copy);
  return copy;
}

// A copy on the host of an array in any kind of memory.
template <class T>
std::vector<T> download(Context& context, std::span<const T> array) {
  std::vector<T> copy(array.size());
  context.download(array, std::span(copy));
  return copy;
}

// Into the start of `pinned`, which grows to `room` if it is too small. They are there once the
// stream has been waited for.
template <class T>
std::span<const T> start_download(Stream& stream, std::span<const T> from, Buffer<T>& pinned,
                                  std::size_t room) {
  if (pinned.size() < from.size()) {
    pinned = {stream.device(), room, Memory::pinned};
  }
  const Phase phase(stream, "download");
  stream.copy(from, pinned.span().first(from.size()));
  return pinned.span().first(from.size());
}

// Has write(resident) produce the results, and puts any download of them on the stream.
template <class T, class Write>
void produce(Context& context, std::span<T> results, Write write) {
  if (is_resident(context, results)) {
    write(results);
    return;
  }
  Scratch scratch(context.workspace());
  const std::span<T> staged = scratch.take<T>(results.size());
  write(staged);
  context.download(staged, results);
}

}  // namespace lockstep::gpu
