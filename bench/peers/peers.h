// Other libraries. Each is loaded when a row needs it, so the program starts without any.
#pragma once

#include "bench/contender.h"

namespace pixparity::bench {

struct Peer {
  /// One of peer_variants.
  std::string_view name;
  /// How many ways the library has to do this there: 0 if none. Each is timed, and the fastest is kept.
  int (*ways)(const Work& work, const DeviceInfo& device, int threads);
  /// Null for a Python package. Throws Unavailable if the library is missing.
  DeviceWork (*enter)(Device& device, const Frame& frame, int way);
};

std::span<const Peer> all_peers();
/// Null if `variant` is not a peer.
const Peer* find_peer(std::string_view variant);

Peer npp_peer();
Peer ipp_peer();
Peer libyuv_peer();
Peer ffmpeg_peer();

/// Whether `work` is this operation alone, with the default border and nothing added.
bool is_bare(const Work& work, Operation operation);

/// Whether `work` is the bare gradients of u8 or u16 samples.
bool is_integer_gradients(const Work& work);

/// Ends `compared` where a library gives the gradients of u16 samples only as f32, which holds them exactly.
inline constexpr const char* floats_note = ", written as f32 and converted at no cost to its time";

/// The format's name, if `work` only depacks whole groups from rows that 32 bits can step over; else "".
std::string bare_format(const Work& work);

/// Rows as the libraries take them.
struct Pitched {
  std::uint8_t* first = nullptr;
  int stride_bytes = 0;

  template <class Sample>
  [[nodiscard]] Sample* samples() const {
    return reinterpret_cast<Sample*>(first);
  }
};

/// The same, as the arrays that some functions take.
struct PlaneArrays {
  explicit PlaneArrays(std::span<const Pitched> planes);
  std::array<std::uint8_t*, 4> firsts{};
  std::array<int, 4> strides_bytes{};
};

using PitchedCall = std::function<void(std::span<const Pitched> inputs, std::span<const Pitched> outputs)>;

/// `call` gets the input's stored planes and the outputs in order, placed as for our own kernels. The device
/// is CUDA or OpenMP.
DeviceWork peer_work(const Frame& frame, std::string compared, PitchedCall call);
Pitched pitched(const View& view);

/// Wider than any window, and keeps the first pixel of each row aligned.
inline constexpr int border_px = 128;

/// Gives the timed's input, which is the frame's image, a replicated border of `border_px`.
void add_border(DeviceWork& timed, const Frame& frame);

}  // namespace pixparity::bench
