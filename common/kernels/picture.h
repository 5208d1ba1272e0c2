// A filter's input, with its border rule. Needs SAMPLE_BYTES, and IS_SYMMETRIC: testing for that rule at
// run time slows the others by up to a tenth. With IS_PACKED, the plane holds the groups of a packed format,
// and the picture is one of their channels.

#include "common/kernels/plane.h"

#if SAMPLE_BYTES == 1
typedef u8 Sample;
#elif SAMPLE_BYTES == 2
typedef u16 Sample;
#else
typedef u32 Sample;  // The bits of an f32.
#endif

#define PICTURE_PARAMETERS PLANE_PARAMETERS(in), int width, int height, int channels, int border
#define PICTURE make_picture(PLANE(in), width, height, channels, border)

// In the order of Border in common/work.h.
enum { border_replicate, border_reflect101, border_zero, border_symmetric };

typedef struct {
  Plane plane;
  int width;
  int height;
  int channels;
  int border;
} Picture;

DEVICE Picture make_picture(Plane plane, int width, int height, int channels, int border) {
  const Picture picture = {plane, width, height, IS_PACKED ? 1 : channels, border};
  return picture;
}

// The position that stands in for `at`, or -1 where the sample is zero.
DEVICE int border_position(int at, int length, int border) {
  if ((u32)at < (u32)length) return at;
  if (border == border_zero) return -1;
  if (border == border_replicate || length == 1) return at < 0 ? 0 : length - 1;
  const int period = 2 * (length - 1 + IS_SYMMETRIC);
  const int phase = (at < 0 ? -at - IS_SYMMETRIC : at) % period;
  return phase < length ? phase : period - phase - IS_SYMMETRIC;
}

#if IS_PACKED
#define GATHER(byte, shift, bits, place) \
  ((u32)(byte) << 24 | ((1U << (bits)) - 1) << 16 | (shift) << 8 | (place))
#include "generated/piece.h"

// By a table, so that neighbouring threads take the same path.
DEVICE u32 packed_sample(GLOBAL const u8* row, u32 x) {
  u32 sample = 0;
#pragma unroll
  for (int i = 0; i < SAMPLE_GATHERS; ++i) {
    const u32 gather = gathers[x % GROUP_SAMPLES * SAMPLE_GATHERS + i];
    const u32 byte = row[x / GROUP_SAMPLES * GROUP_BYTES + (gather >> 24)];
    sample |= (byte >> (gather >> 8 & 7) & gather >> 16 & 255) << (gather & 15);
  }
  return sample;
}
#endif

DEVICE u32 sample_at(Picture in, int x, int y, int channel) {
  x = border_position(x, in.width, in.border);
  y = border_position(y, in.height, in.border);
  if (x < 0 || y < 0) return 0;
#if IS_PACKED
  return packed_sample(row_of(in.plane, y), x);
#else
  return load_sample(row_of(in.plane, y) + (x * in.channels + channel) * SAMPLE_BYTES, SAMPLE_BYTES);
#endif
}
