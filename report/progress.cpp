#include "report/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/text.h"

namespace pixparity {

ProgressBar::ProgressBar() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) columns_ = size.ws_col != 0 ? size.ws_col : 80;
}

ProgressBar::~ProgressBar() {
  if (columns_ != 0) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::update(std::size_t done, std::optional<std::size_t> total, std::string_view label) {
  constexpr std::size_t bar_columns = 24;
  const auto now = std::chrono::steady_clock::now();
  if (columns_ == 0 || now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  std::string line = std::to_string(done);
  if (total) {
    const std::string filled(bar_columns * done / std::max<std::size_t>(*total, 1), '#');
    line = fmt::format("[{:.<{}}] {}/{}", filled, bar_columns, done, *total);
  }
  line += " " + printable(label);
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, columns_ - 1));
}

}  // namespace pixparity
