// Each thread runs a generated selection network over 4 x NETWORK_ROWS pixels of one channel. Integer
// samples go two to a register, from the upper and the lower half of the block's tile. Results return
// through shared memory, which interleaves the channels again for wide stores.

#include "common/kernels/median_rules.h"

#define HALF_ROWS (BLOCK_HEIGHT * NETWORK_ROWS)

#if SAMPLE_BYTES == 4
#define TILE_ROWS HALF_ROWS
typedef int Lanes;
#if INTEL_CPU
// Intel's CPU compiler crashes on a long network of min() and max(). Clover gets this form wrong.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#else
#define MIN min
#define MAX max
#endif
#define LOAD(x, y) (int)from[(y)*STAGED_PITCH + (x)*step]
#define STAGED flip_key
#define STORE(x, y, value) to[(y)*TILE_SAMPLES + (x)*step] = flip_key((u32)value)
#else
#define TILE_ROWS (2 * HALF_ROWS)
typedef u32 Lanes;
#define MIN min_u16x2
#define MAX max_u16x2
#define LOAD(x, y) \
  (from[(y)*STAGED_PITCH + (x)*step] + from[((y) + HALF_ROWS) * STAGED_PITCH + (x)*step] * upper)
#define STORE(x, y, value)                         \
  to[(y)*TILE_SAMPLES + (x)*step] = (Sample)value; \
  to[((y) + HALF_ROWS) * TILE_SAMPLES + (x)*step] = (Sample)(value >> 16)
#endif

#include "common/kernels/tile.h"

// Four samples.
#if SAMPLE_BYTES == 1
typedef u32 Quad;
#elif SAMPLE_BYTES == 2
typedef uint2 Quad;
#else
typedef uint4 Quad;
#endif

#define RESULT_QUADS (TILE_ROWS * BLOCK_WIDTH)

// SUMMED_SIXTHS of the exchanges take their maximum as a + b - least, which is exact for packed halves too.
#define OTHER(count, a, b, least) \
  (count * SUMMED_SIXTHS % 6 < SUMMED_SIXTHS ? (Lanes)((u32)a + (u32)b + (u32)least * minus_one) : MAX(a, b))

// Threads whose samples would share a bank take the halves of their tiles in different orders.
#define FIRST_HALF(half_px) (thread_x() * SAMPLE_BYTES * (half_px) >> 6 & 1)

// Neighbouring pixels are `step` samples apart.
DEVICE void run_network(LOCAL const Sample* from, LOCAL Sample* to, int step, int height) {
  const u32 minus_one = hidden_minus_one(height);
#if (SUMMED_SIXTHS != 0 && RADIUS > 2) || MISJOINS_HALVES
  // Hidden too, so that the multiplier joins two samples.
  const u32 upper = (minus_one >> 16) + 1;
#else
  const u32 upper = 65536;
#endif
#include "generated/network.h"
}

DEVICE void fill_opaque(LOCAL Sample* to, int step, u32 value) {
#pragma unroll 1
  for (int i = 0; i < 4 * TILE_ROWS / BLOCK_HEIGHT; ++i) {
    const int row = i / 4 % NETWORK_ROWS + i / 4 / NETWORK_ROWS * HALF_ROWS;
    to[row * TILE_SAMPLES + i % 4 * step] = (Sample)value;
  }
}

// For tiles that are ragged or unaligned, or that have a residual.
DEVICE void store_singly(Picture in, MedianOutput out, LOCAL const Sample* windows,
                         LOCAL const Sample* results, Span span, int top) {
  const int rows = min(TILE_ROWS, in.height - top);
  for (int i = thread_x(); i < span.end - span.begin; i += BLOCK_WIDTH) {
    for (int row = thread_y(); row < rows; row += BLOCK_HEIGHT) {
      const Sample median = results[row * TILE_SAMPLES + i];
      store_sample(row_of(out.median, top + row) + (span.begin + i) * SAMPLE_BYTES, SAMPLE_BYTES, median);
      if (SAMPLE_BYTES == 1 && out.with_residual) {
        const Sample input = windows[(row + RADIUS) * STAGED_PITCH + RADIUS * in.channels + i];
        store_residual(out, span.begin + i, top + row, i % in.channels, (int)median, (int)input);
      }
    }
  }
}

DEVICE void store_quads(Plane out, LOCAL const Quad* results, int first, int top) {
  GLOBAL u8* to = row_of(out, top + thread_y()) + (first + 4 * thread_x()) * SAMPLE_BYTES;
#pragma unroll
  for (int row = 0; row < TILE_ROWS; row += BLOCK_HEIGHT) {
    *(GLOBAL Quad*)to = results[(row + thread_y()) * BLOCK_WIDTH + thread_x()];
    to += BLOCK_HEIGHT * out.stride_bytes;
  }
}

DEVICE void median_tuned(Picture in, MedianOutput out, LOCAL uint4* staged, LOCAL Quad* results) {
  if (ONE_CHANNEL) in.channels = 1;
  // With three channels, the last threads of a row have no work.
  const int busy_threads = in.channels == 3 ? BLOCK_WIDTH / 3 * 3 : BLOCK_WIDTH;
  const int first = block_x() * busy_threads * 4;
  const int top = block_y() * TILE_ROWS;
  LOCAL const Sample* windows = stage_tile(in, staged, first, top);
  // The same address. Knowing its alignment, a compiler joins the loads, which then meet no bank conflicts.
  if (ONE_CHANNEL) windows = (LOCAL const Sample*)staged + (-RADIUS & (CHUNK_SAMPLES - 1));

  const int channel = in.channels == 3 ? thread_x() % 3 : thread_x() & (in.channels - 1);
  const int column = 4 * (thread_x() - channel) + channel;
  const int row = thread_y() * NETWORK_ROWS;
  LOCAL Sample* to = (LOCAL Sample*)results + row * TILE_SAMPLES + column;
  if (channel == out.opaque_channel) {
    fill_opaque(to, in.channels, out.opaque_value);
  } else if (thread_x() < busy_threads && first + column < in.width * in.channels && top + row < in.height) {
    run_network(windows + row * STAGED_PITCH + column, to, in.channels, in.height);
  }
  block_barrier();

  const Span span = {first, min(first + busy_threads * 4, in.width * in.channels)};
  if (out.with_residual || top + TILE_ROWS > in.height || span.end % 4 != 0 ||
      !rows_aligned(out.median, sizeof(Quad))) {
    store_singly(in, out, windows, (LOCAL const Sample*)results, span, top);
  } else if (first + 4 * thread_x() < span.end) {
    store_quads(out.median, results, first, top);
  }
}
