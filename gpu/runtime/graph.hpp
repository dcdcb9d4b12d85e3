#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <lockstep/stream.hpp>

namespace lockstep::gpu {

// Launches and fills that are replayed as a graph, from the second time in a row that they are
// asked for with one key. If they cannot be captured, they are made as usual.
class Graph {
 public:
  using Key = std::vector<std::uint64_t>;  // all that the launches depend on

  // Returns whether it replayed.
  template <class Enqueue>
  bool run(Stream& stream, const Key& key, const Enqueue& enqueue) {
    Device& device = stream.device();
    if (key != key_) {
      key_ = key;
      handle_.reset();
      is_tried_ = false;
    } else if (!std::exchange(is_tried_, true) && device.begin_capture(stream.handle())) {
      const auto end = [&] { handle_ = {device.end_capture(stream.handle()), {&device}}; };
      try {
        enqueue();
        end();
      } catch (const Error&) {
        end();
        handle_.reset();
      }
    }
    if (handle_) {
      device.launch_graph(stream.handle(), handle_.get());
    } else {
      enqueue();
    }
    return handle_ != nullptr;
  }

 private:
  Key key_;
  bool is_tried_ = false;
  std::unique_ptr<void, detail::DestroyHandle<&Device::destroy_graph>> handle_{nullptr, {nullptr}};
};

}  // namespace lockstep::gpu
