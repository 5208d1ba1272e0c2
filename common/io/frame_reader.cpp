#include "common/io/frame_reader.h"

#include <fmt/format.h>

namespace pixparity {

FrameReader::FrameReader(const std::filesystem::path& path, const PackedFrame& frame,
                         std::size_t offset_bytes, std::optional<std::size_t> count,
                         std::function<void()> on_wait)
    : file_(path, std::move(on_wait)), layout_(lay_out(frame)), wanted_(count), count_(count) {
  file_.skip(offset_bytes);
  const std::optional<std::size_t> bytes = file_.remaining_bytes();
  if (!bytes) return;
  const std::size_t found = (*bytes + layout_.padded_bytes - layout_.size_bytes) / layout_.padded_bytes;
  if (found < count.value_or(1)) refuse(found);
  count_ = count.value_or(found);
}

void FrameReader::refuse(std::size_t found) const {
  file_.fail(fmt::format("it holds {} whole frames of {} bytes; --frames needs {}", found,
                         layout_.padded_bytes, wanted_.value_or(1)));
}

bool FrameReader::read(std::span<std::uint8_t> frame) {
  if (done_ == wanted_) return false;
  if (done_ != 0) file_.skip(layout_.padded_bytes - layout_.size_bytes);
  const std::size_t got = file_.read(frame);
  if (got == frame.size()) {
    ++done_;
    return true;
  }
  if (done_ < wanted_.value_or(1)) refuse(done_);
  if (got != 0) {
    notes_.push_back(fmt::format(
        "{} ends with {} bytes that are not a whole frame of {}; check --size, --stride and --offset",
        file_.name(), got, layout_.padded_bytes));
  }
  return false;
}

}  // namespace pixparity
