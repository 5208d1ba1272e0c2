// A file or pipe, read once from the front.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/image.h"

namespace pixparity {

/// Every member throws InputError if reading fails.
class InputFile {
 public:
  /// "-" is standard input. `on_wait` is called many times a second while a pipe or device is awaited, and
  /// may throw. With it, only read() and skip() may take bytes, since they then go round the stream's buffer.
  explicit InputFile(const std::filesystem::path& path, std::function<void()> on_wait = {});

  /// As messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Read or skipped so far.
  [[nodiscard]] std::size_t position_bytes() const { return position_bytes_; }
  /// Unknown for a pipe or device.
  [[nodiscard]] std::optional<std::size_t> remaining_bytes() const;

  /// The next byte, or EOF.
  int get();
  int peek();
  /// The next few bytes, which stay to be read.
  Bytes look_ahead(std::size_t count);
  /// These three fall short only at the end of the file.
  std::size_t read(std::span<std::uint8_t> into);
  std::size_t skip(std::size_t count);
  Bytes read_up_to(std::size_t count);
  /// Reads at a position_bytes(), and leaves the position alone. Only where remaining_bytes() is known.
  std::size_t read_at(std::size_t at_bytes, std::span<std::uint8_t> into);

  /// The samples of an image whose header has been read. A short file is an error.
  Bytes read_samples(const Shape& shape);
  /// Empty, with room for `count` bytes that cost nothing until they are filled, so that a header's false
  /// claim does no harm. More than the machine's memory is an error.
  [[nodiscard]] Bytes reserve(std::size_t count) const;

  /// Throws InputError as "NAME: message".
  [[noreturn]] void fail(std::string_view message) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  void check_stream() const;
  std::size_t read_watchfully(std::span<std::uint8_t> into);

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  std::function<void()> on_wait_;
  std::optional<std::size_t> size_bytes_;
  std::size_t position_bytes_ = 0;
};

}  // namespace pixparity
