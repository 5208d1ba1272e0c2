// Packed frames that follow each other in a file or pipe.
#pragma once

#include "common/format/frame.h"
#include "common/io/input_file.h"

namespace pixparity {

/// Each frame has its last row's padding, which only the last may lack. Throws InputError.
class FrameReader {
 public:
  /// Reads `count` frames after `offset_bytes`, or with no count every whole one. `on_wait` is InputFile's.
  FrameReader(const std::filesystem::path& path, const PackedFrame& frame, std::size_t offset_bytes,
              std::optional<std::size_t> count, std::function<void()> on_wait = {});

  /// `frame` has lay_out().size_bytes. Gives false at the end.
  bool read(std::span<std::uint8_t> frame);

  /// How many there will be. Unknown for a pipe that is read to its end.
  [[nodiscard]] std::optional<std::size_t> count() const { return count_; }
  /// Once the end has been met: a sentence on bytes that made no whole frame, if there were any.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  [[noreturn]] void refuse(std::size_t found) const;

  InputFile file_;
  FrameLayout layout_;
  std::optional<std::size_t> wanted_;
  std::optional<std::size_t> count_;
  std::size_t done_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace pixparity
