#include "bench/peers/python.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "bench/peers/peers.h"
#include "common/embedded.h"
#include "common/error.h"

namespace pixparity::bench {

/// In the shared memory, the outputs follow the input.
class PythonPeer::Remote final : public Contender {
 public:
  Remote(PythonPeer& peer, const Frame& frame, int threads, int way)
      : peer_(peer), frame_(frame), memory_(peer.shared_memory(frame.traffic_bytes())) {
    const Work& work = frame.work;
    paint(tight_contents(frame.input).pieces(), memory_);
    compared_ = peer.ask(fmt::format("open {} {} {} {} {} {} {} {} {}", spell(work.chain),
                                     name_of(work.image.type), work.image.width, work.image.height,
                                     work.image.channels, work.settings.radius, threads, way, frame.fill)) +
                ": every sample";
    if (is_integer_gradients(work) && work.image.type == SampleType::u16) compared_ += floats_note;
  }

  double time_runs(int runs) override { return std::stod(peer_.ask(fmt::format("time {}", runs))); }

  std::optional<Diff> check() override {
    peer_.ask("fetch");
    Inspection inspection(frame_);
    const std::uint8_t* next = memory_ + frame_.work.input_bytes();
    for (const ExpectedPlane& plane : frame_.expected) {
      inspection.inspect(tight_contents(plane.bytes, &plane).pieces(), next);
      next += plane.shape.size_bytes();
    }
    return inspection.diff();
  }

  [[nodiscard]] std::string compared() const override { return compared_; }

 private:
  PythonPeer& peer_;
  const Frame& frame_;
  std::uint8_t* memory_;
  std::string compared_;
};

PythonPeer::PythonPeer(std::string name, DeviceInfo device)
    : name_(std::move(name)),
      device_(std::move(device)),
      file_(memfd_create("pixparity-frame", MFD_CLOEXEC)) {}

std::unique_ptr<Contender> PythonPeer::contender(const Frame& frame, int threads, int way) {
  if (!absence_.empty()) throw Unavailable(absence_);
  try {
    if (!process_) start();
  } catch (const std::runtime_error& error) {
    absence_ = error.what();
    throw Unavailable(absence_);
  }
  return std::make_unique<Remote>(*this, frame, threads, way);
}

void PythonPeer::start() {
  const char* chosen = std::getenv("PIXPARITY_PYTHON");
  // With -c, Python would import from the current folder.
  const std::string script = fmt::format("import sys\nsys.path[:] = filter(None, sys.path)\n{}",
                                         embedded_file("bench/peers/python_peer.py"));
  process_.emplace(std::vector<std::string>{chosen ? chosen : "python3", "-c", script},
                   std::vector<std::string>{}, &file_);
  ask(fmt::format("start {} {} {} {}", name_, device_.id, device_.dialect.is_cpu ? "CPU" : "GPU",
                  device_.name));
}

// An answer is "ok", "no" or "failed", and then its text.
std::string PythonPeer::ask(const std::string& request) {
  Bytes reply;
  try {
    process_->link().send_bytes(Bytes(request.begin(), request.end()));
    reply = process_->link().receive_bytes();
  } catch (const LinkClosed&) {
    const std::string status = describe_status(process_->stop());
    const std::string words = process_->last_words();
    process_.reset();
    throw DeviceFault(fmt::format("Python ended with {}{}", status, words));
  }
  const std::string answer(reply.begin(), reply.end());
  std::string text = answer.substr(answer.find(' ') + 1);
  if (answer.starts_with("ok ")) return text;
  process_.reset();
  if (answer.starts_with("no ")) throw Unavailable(text);
  throw DeviceFault(text);
}

std::uint8_t* PythonPeer::shared_memory(std::size_t size_bytes) {
  if (size_bytes > mapped_bytes_) {
    void* mapped = MAP_FAILED;
    if (ftruncate(file_.number(), static_cast<off_t>(size_bytes)) == 0)
      mapped =
          mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file_.number(), 0);
    if (mapped == MAP_FAILED)
      throw Unavailable(fmt::format("cannot share a frame with Python: {}", std::strerror(errno)));
    mapping_ = {mapped, [size_bytes](void* held) { munmap(held, size_bytes); }};
    mapped_bytes_ = size_bytes;
  }
  return static_cast<std::uint8_t*>(mapping_.get());
}

}  // namespace pixparity::bench
