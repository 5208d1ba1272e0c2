#include "bench/peers/peers.h"

#include <algorithm>

#include "bench/rows.h"
#include "common/format/catalog.h"

namespace pixparity::bench {
namespace {

int opencv_ways(const Work& work, const DeviceInfo& device, int /*threads*/) {
  if (device.kind != "openmp") return 0;
  const Shape& image = work.image;
  const bool is_u8 = image.type == SampleType::u8;
  // Two calls of Sobel; then spatialGradient for u8, and for u16 the same calls on a copy as f32.
  if (is_integer_gradients(work)) return is_u8 && image.channels != 1 ? 1 : 2;
  return is_bare(work, Operation::median) && image.channels != 2 && (is_u8 || work.settings.radius <= 2) ? 1
                                                                                                         : 0;
}

// For larger windows OpenCV has no OpenCL kernel, and silently uses the CPU.
int opencv_opencl_ways(const Work& work, const DeviceInfo& device, int /*threads*/) {
  return device.kind == "opencl" && is_bare(work, Operation::median) && work.settings.radius <= 2 ? 1 : 0;
}

int cupy_ways(const Work& work, const DeviceInfo& device, int /*threads*/) {
  return device.kind == "cuda" && is_bare(work, Operation::median) && work.image.channels == 1 ? 1 : 0;
}

}  // namespace

std::span<const Peer> all_peers() {
  static const std::array peers{npp_peer(),
                                Peer{"opencv", opencv_ways},
                                Peer{"opencv-opencl", opencv_opencl_ways},
                                Peer{"cupy", cupy_ways},
                                ipp_peer(),
                                libyuv_peer(),
                                ffmpeg_peer()};
  return peers;
}

const Peer* find_peer(std::string_view variant) {
  const auto found = std::ranges::find(all_peers(), variant, &Peer::name);
  return found == all_peers().end() ? nullptr : &*found;
}

bool is_bare(const Work& work, Operation operation) {
  const Settings& settings = work.settings;
  return work.chain == Chain{operation} && settings.border == Border::replicate && !settings.opaque &&
         !settings.residual && work.input_bytes() <= INT32_MAX / 4;
}

bool is_integer_gradients(const Work& work) {
  return is_bare(work, Operation::sobel) && work.settings.mode == SobelMode::gradients &&
         work.image.type != SampleType::f32;
}

std::string bare_format(const Work& work) {
  if (!is_bare(work, Operation::depack) || work.packed->stride.kind == Stride::Kind::none) return "";
  // A user's format may have the name of one that a peer knows.
  if (!is_built_in(work.packed->format)) return "";
  const Size size = work.size();
  const auto is_ragged = [&](const StoredPlane& plane) {
    return size.width % plane.pixels != 0 || size.height % plane.rows != 0;
  };
  return std::ranges::any_of(work.packed->format.planes, is_ragged) ? "" : work.packed->format.name;
}

PlaneArrays::PlaneArrays(std::span<const Pitched> planes) {
  for (std::size_t i = 0; i < planes.size(); ++i) {
    firsts.at(i) = planes[i].first;
    strides_bytes.at(i) = planes[i].stride_bytes;
  }
}

void add_border(DeviceWork& timed, const Frame& frame) {
  const Shape& image = frame.work.image;
  const std::size_t pixel_bytes = image.row_bytes() / image.width;
  std::map<const std::uint8_t*, std::span<const std::uint8_t>> widened;
  for (int y = -border_px; y < image.height + border_px; ++y) {
    const std::span<const std::uint8_t> row = frame.input[std::clamp(y, 0, image.height - 1)];
    std::span<const std::uint8_t>& wide = widened[row.data()];
    if (wide.empty()) {
      Bytes& bytes = timed.storage.emplace_back();
      for (int x = 0; x < border_px; ++x) bytes.insert(bytes.end(), row.begin(), row.begin() + pixel_bytes);
      bytes.insert(bytes.end(), row.begin(), row.end());
      for (int x = 0; x < border_px; ++x) bytes.insert(bytes.end(), row.end() - pixel_bytes, row.end());
      wide = bytes;
    }
    timed.input.push_back(wide);
  }
  BufferPlan& buffer = timed.list.buffers[0];
  buffer.row_bytes = timed.input[0].size();
  buffer.rows = timed.input.size();
  buffer.stride_bytes = own_placement.input.stride_bytes(buffer.row_bytes);
}

Pitched pitched(const View& view) {
  return {std::bit_cast<std::uint8_t*>(view.buffer->address() + view.offset_bytes),
          static_cast<int>(view.stride_bytes)};
}

DeviceWork peer_work(const Frame& frame, std::string compared, PitchedCall call) {
  const Work& work = frame.work;
  DeviceWork timed{.list = launches_of({.work = work, .placement = own_placement, .fill = frame.fill}),
                   .compared = std::move(compared)};
  // A library takes the planes in the order of the outputs.
  const std::vector<BufferPlan> stored = timed.list.buffers;
  for (int next = 1; OutputPlane & output : timed.list.outputs) {
    timed.list.buffers[next] = stored[output.buffer];
    output.buffer = next++;
  }
  const std::vector<PlaneLayout> planes =
      work.packed ? lay_out(*work.packed).planes : std::vector<PlaneLayout>(1);
  timed.call = [planes, call = std::move(call)](std::span<const View> buffers) {
    const View& input = buffers[0];
    const std::span<const View> outputs = buffers.subspan(1);
    std::vector<Pitched> from;
    from.reserve(planes.size());
    for (const PlaneLayout& plane : planes) {
      from.push_back(pitched({input.buffer, input.offset_bytes + plane.offset_bytes,
                              plane.stride_bytes != 0 ? plane.stride_bytes : input.stride_bytes}));
    }
    std::vector<Pitched> to(outputs.size());
    std::transform(outputs.begin(), outputs.end(), to.begin(), pitched);
    call(from, to);
  };
  return timed;
}

}  // namespace pixparity::bench
