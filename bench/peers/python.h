// Peers that are Python packages. python_peer.py runs and times them, and their output is judged here.
#pragma once

#include "bench/contender.h"
#include "verify/worker/process.h"

namespace pixparity::bench {

/// One interpreter, for one peer on one device. It is started on demand, and again after a failure.
class PythonPeer {
 public:
  PythonPeer(std::string name, DeviceInfo device);

  /// Throws Unavailable if the interpreter or the package is missing.
  std::unique_ptr<Contender> contender(const Frame& frame, int threads, int way);

 private:
  class Remote;

  void start();
  std::string ask(const std::string& request);
  /// Memory that the interpreter also maps.
  std::uint8_t* shared_memory(std::size_t size_bytes);

  std::string name_;
  DeviceInfo device_;
  Descriptor file_;
  Owned<void*> mapping_;
  std::size_t mapped_bytes_ = 0;
  std::optional<LinkedProcess> process_;
  /// Why it cannot start.
  std::string absence_;
};

}  // namespace pixparity::bench
