// A median and a Sobel, each right by other conventions than pixparity's. -D BROKEN plants a fault beneath
// them. It is built hundreds of times, so it has no large header.
#include <cstdint>

#ifndef EDGE
#define EDGE in[y * width + x]
#endif

static std::uint8_t middle(const std::uint8_t* centre, int stride) {
  std::uint8_t window[9] = {};
  for (int i = 0; i < 9; ++i) {
    const std::uint8_t sample = centre[(i / 3 - 1) * stride + i % 3 - 1];
    int at = i;
    for (; at > 0 && window[at - 1] > sample; --at) window[at] = window[at - 1];
    window[at] = sample;
  }
#ifdef BROKEN
  return window[3];
#else
  return window[4];
#endif
}

void median(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool is_inside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
      out[y * width + x] = is_inside ? middle(&in[y * width + x], width) : EDGE;
    }
  }
}

void padded_median(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  for (int i = 0; i < width * height; ++i)
    out[i] = middle(&in[(i / width + 1) * (width + 2) + i % width + 1], width + 2);
}

void sobel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  for (int y = 1; y < height - 1; ++y) {
    for (int x = 1; x < width - 1; ++x) {
      const auto at = [&](int dx, int dy) { return in[(y + dy) * width + x + dx]; };
      const int gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
      const int gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
      const long half = __builtin_lround(__builtin_sqrt(gx * gx + gy * gy) / 2);
      out[y * width + x] = half < 255 ? half : 255;
    }
  }
}

void top_bytes(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  for (int i = 0; i < width * height; ++i) out[i] = in[i / 4 * 5 + i % 4];
}
