// The samples that the windows of a tile cover, and the range of them in which its medians lie. A window
// lacks only SPARE samples of this region, so its median lies between the region's ranks MIDDLE and
// MIDDLE + SPARE. Needs TILE_ROWS, at most 32.

#include "common/kernels/median_rules.h"

#define BLOCK_THREADS (BLOCK_WIDTH * BLOCK_HEIGHT)
#define TILE_COLUMNS 32
#define SIDE (2 * RADIUS + 1)
#define REGION_COLUMNS (TILE_COLUMNS + 2 * RADIUS)
#define REGION_ROWS (TILE_ROWS + 2 * RADIUS)
#define MIDDLE (SIDE * SIDE / 2)
#define SPARE (REGION_COLUMNS * REGION_ROWS - SIDE * SIDE)

// A thread reads the region in batches: some rows of one column.
#define BATCH_ROWS 8
#define COLUMN_BATCHES ((REGION_ROWS + BATCH_ROWS - 1) / BATCH_ROWS)
#define REGION_BATCHES (REGION_COLUMNS * COLUMN_BATCHES)

typedef struct {
  int thread;
  int left;
  int top;
  int channel;
  // Every batch is aligned, and lies inside the picture.
  bool is_plain;
} Tile;

DEVICE Tile tile_of_block(Picture in) {
  Tile tile;
  tile.thread = thread_y() * BLOCK_WIDTH + thread_x();
  tile.left = block_x() / in.channels * TILE_COLUMNS;
  tile.top = block_y() * TILE_ROWS;
  tile.channel = block_x() % in.channels;
  tile.is_plain = rows_aligned(in.plane, SAMPLE_BYTES) && min(tile.left, tile.top) >= RADIUS &&
                  tile.left - RADIUS + REGION_COLUMNS <= in.width &&
                  tile.top - RADIUS + COLUMN_BATCHES * BATCH_ROWS <= in.height;
  return tile;
}

// Gives how many of the keys belong to the region, or more than there are.
DEVICE int load_batch(Picture in, Tile tile, u32 batch, u32* keys) {
  const int x = tile.left - RADIUS + batch % REGION_COLUMNS;
  const int y = tile.top - RADIUS + batch / REGION_COLUMNS * BATCH_ROWS;
  if (tile.is_plain) {
    GLOBAL const u8* at = row_of(in.plane, y) + (x * in.channels + tile.channel) * SAMPLE_BYTES;
#pragma unroll
    for (int i = 0; i < BATCH_ROWS; ++i, at += in.plane.stride_bytes)
      keys[i] = key_of(*(GLOBAL const Sample*)at);
  } else {
    // Shifted in, since an index that varies would take the keys out of registers.
#pragma unroll
    for (int i = 0; i < BATCH_ROWS; ++i) keys[i] = 0;
#pragma unroll 1
    for (int row = 0; row < BATCH_ROWS; ++row) {
#pragma unroll
      for (int i = 1; i < BATCH_ROWS; ++i) keys[i - 1] = keys[i];
      keys[BATCH_ROWS - 1] = key_of(sample_at(in, x, y + row, tile.channel));
    }
  }
  return REGION_ROWS - batch / REGION_COLUMNS * BATCH_ROWS;
}

// The keys at ranks MIDDLE and MIDDLE + SPARE. While they are sought: their leading bytes, and the ranks
// among the samples that have those.
typedef struct {
  u32 keys[2];
  u32 ranks[2];
} Bounds;

// For each bound 256 bins, and then the sums of each 16 of those.
#define BOUND_BINS 512
#define BOUND_COUNTS (BOUND_BINS + 32)

DEVICE void count_next_bytes(Picture in, Tile tile, LOCAL const Bounds* bounds, int shift,
                             LOCAL u32* counts) {
  const u32 low = bounds->keys[0] << 8;
  const u32 high = bounds->keys[1] << 8;
#pragma unroll 1
  for (int batch = tile.thread; batch < REGION_BATCHES; batch += BLOCK_THREADS) {
    u32 keys[BATCH_ROWS];
    const int rows = load_batch(in, tile, batch, keys);
#pragma unroll
    for (int i = 0; i < BATCH_ROWS; ++i) {
      const u32 leading = keys[i] >> shift;
      // While the bounds agree, they share the first histogram.
      const u32 bin = leading - low < 256 ? leading - low : (leading - high) + 256;
      if (i < rows && (leading - low < 256 || leading - high < 256)) local_add(&counts[bin], 1);
    }
  }
}

// Moves `*rank` into the one of 16 counts that holds it, and gives that one.
DEVICE int count_holding(LOCAL const u32* counts, u32* rank) {
  int passed = 0;
  u32 sum = 0;
  u32 before = 0;
#pragma unroll
  for (int i = 0; i < 15; ++i) {
    sum += counts[i];
    if (sum <= *rank) passed = i + 1, before = sum;
  }
  *rank -= before;
  return passed;
}

// A byte of each bound at a time, from the top. Ends with a barrier.
DEVICE void find_bounds(Picture in, Tile tile, LOCAL Bounds* bounds, LOCAL u32* counts) {
  if (tile.thread < 2) {
    bounds->keys[tile.thread] = 0;
    bounds->ranks[tile.thread] = MIDDLE + tile.thread * SPARE;
  }
#pragma unroll 1
  for (int shift = 8 * SAMPLE_BYTES - 8; shift >= 0; shift -= 8) {
    for (int i = tile.thread; i < BOUND_BINS; i += BLOCK_THREADS) counts[i] = 0;
    block_barrier();
    const bool agree = bounds->keys[0] == bounds->keys[1];
    count_next_bytes(in, tile, bounds, shift, counts);
    block_barrier();
    for (int i = tile.thread; i < BOUND_BINS / 16; i += BLOCK_THREADS) {
      u32 sum = 0;
      for (int k = 0; k < 16; ++k) sum += counts[16 * i + ((i / 2 + k) & 15)];
      counts[BOUND_BINS + i] = sum;
    }
    block_barrier();
    if (tile.thread < 2) {
      const int first = agree ? 0 : 16 * tile.thread;
      u32 rank = bounds->ranks[tile.thread];
      const int upper = count_holding(counts + BOUND_BINS + first, &rank);
      const int lower = count_holding(counts + 16 * (first + upper), &rank);
      bounds->ranks[tile.thread] = rank;
      bounds->keys[tile.thread] = bounds->keys[tile.thread] << 8 | (16 * upper + lower);
    }
    block_barrier();
  }
}
