#include "common/io/input_file.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "common/error.h"
#include "common/text.h"

namespace pixparity {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

}  // namespace

void InputFile::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

InputFile::InputFile(const std::filesystem::path& path, std::function<void()> on_wait)
    : name_(path == "-" ? "standard input" : printable(path.string())),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe")) {
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
  if (S_ISDIR(status.st_mode)) throw InputError(fmt::format("cannot read {}: it is a folder", name_));
  if (!S_ISREG(status.st_mode)) on_wait_ = std::move(on_wait);
  // Files under /proc report no size, and standard input may begin part of the way through a file.
  if (S_ISREG(status.st_mode) && (status.st_size > 0 || peek() == EOF)) {
    size_bytes_ = status.st_size - std::clamp<off_t>(ftello(file_.get()), 0, status.st_size);
  }
}

void InputFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", name_, printable(message)));
}

void InputFile::check_stream() const {
  if (std::ferror(file_.get()) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
}

std::optional<std::size_t> InputFile::remaining_bytes() const {
  if (!size_bytes_) return std::nullopt;
  return *size_bytes_ - std::min(*size_bytes_, position_bytes_);
}

int InputFile::get() {
  const int byte = std::getc(file_.get());
  if (byte == EOF) {
    check_stream();
  } else {
    ++position_bytes_;
  }
  return byte;
}

int InputFile::peek() {
  const int byte = std::getc(file_.get());
  check_stream();
  return std::ungetc(byte, file_.get());
}

// C promises only one byte of ungetc. glibc takes any number, and musl eight.
Bytes InputFile::look_ahead(std::size_t count) {
  Bytes bytes(count);
  bytes.resize(read(bytes));
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, --position_bytes_) {
    if (std::ungetc(*byte, file_.get()) == EOF) fail("cannot look at its first bytes");
  }
  return bytes;
}

// A signal cannot be relied on to end a blocked read: it may come just before it, or go to another thread.
std::size_t InputFile::read_watchfully(std::span<std::uint8_t> into) {
  constexpr int wait_ms = 50;
  pollfd watched{fileno(file_.get()), POLLIN, 0};
  std::size_t filled = 0;
  while (filled < into.size()) {
    on_wait_();
    const int ready = poll(&watched, 1, wait_ms);
    if (ready == 0) continue;
    const ssize_t count = ready < 0 ? -1 : ::read(watched.fd, &into[filled], into.size() - filled);
    if (count == 0) break;
    if (count > 0) {
      filled += count;
    } else if (errno != EINTR && errno != EAGAIN) {
      throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    }
  }
  return filled;
}

std::size_t InputFile::read(std::span<std::uint8_t> into) {
  const std::size_t count =
      on_wait_ ? read_watchfully(into) : std::fread(into.data(), 1, into.size(), file_.get());
  check_stream();
  position_bytes_ += count;
  return count;
}

std::size_t InputFile::read_at(std::size_t at_bytes, std::span<std::uint8_t> into) {
  const off_t start = ftello(file_.get()) - static_cast<off_t>(position_bytes_);
  std::size_t filled = 0;
  while (filled < into.size() && at_bytes + filled < size_bytes_.value_or(0)) {
    const ssize_t count = pread(fileno(file_.get()), &into[filled], into.size() - filled,
                                start + static_cast<off_t>(at_bytes + filled));
    if (count < 0) fail(std::strerror(errno));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::size_t InputFile::skip(std::size_t count) {
  if (const auto remaining = remaining_bytes()) {
    count = std::min(count, *remaining);
    if (fseeko(file_.get(), static_cast<off_t>(count), SEEK_CUR) != 0) fail(std::strerror(errno));
    position_bytes_ += count;
    return count;
  }
  Bytes chunk(std::min(count, chunk_bytes));
  std::size_t skipped = 0;
  while (skipped < count) {
    const std::size_t wanted = std::min(chunk.size(), count - skipped);
    const std::size_t got = read(std::span(chunk).first(wanted));
    skipped += got;
    if (got < wanted) break;
  }
  return skipped;
}

Bytes InputFile::reserve(std::size_t count) const {
  const auto memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (count > memory_bytes) {
    fail(fmt::format("reading it takes {} bytes of memory; this machine has {}", count, memory_bytes));
  }
  Bytes bytes;
  try {
    bytes.reserve(count);
  } catch (const std::bad_alloc&) {
    fail(fmt::format("reading it takes {} bytes of memory, which the system refused", count));
  }
  return bytes;
}

Bytes InputFile::read_up_to(std::size_t count) {
  count = std::min(count, remaining_bytes().value_or(count));
  Bytes bytes = reserve(count);
  while (bytes.size() < count && peek() != EOF) {
    const std::size_t filled = bytes.size();
    bytes.resize(std::min(count, filled + chunk_bytes));
    bytes.resize(filled + read(std::span(bytes).subspan(filled)));
  }
  return bytes;
}

Bytes InputFile::read_samples(const Shape& shape) {
  const std::size_t needed = shape.size_bytes();
  std::size_t found = remaining_bytes().value_or(needed);
  if (found >= needed) {
    Bytes bytes = read_up_to(needed);
    if (bytes.size() == needed) return bytes;
    found = bytes.size();
  }
  fail(fmt::format("{} bytes follow the header; an image of {} needs {}", found, describe(shape), needed));
}

}  // namespace pixparity
