// Large windows of u8, at a cost that hardly depends on the radius. A block sweeps down its tile, and counts
// for every window the samples that exceed each of 16 thresholds. The first sweep puts every median in a bin
// of 15 values. One more for each bin that the tile has, over the rows that have it, finds the values.
// Needs THREAD_COLUMNS, which is even and at most 8, TILE_ROWS, USES_MULTIPLIER, and ROWS_AT_ONCE, which is 3
// or 5.

#include "common/kernels/median_rules.h"

#define BLOCK_THREADS (BLOCK_WIDTH * BLOCK_HEIGHT)
#define SIDE (2 * RADIUS + 1)
#define TILE_COLUMNS (BLOCK_THREADS * THREAD_COLUMNS - 2 * RADIUS)
// Bin n has the values from 15 n + 1 to 15 n + 15, and bin 0 has 0 as well.
#define BIN_VALUES 15
#define COARSE (-1)
#define BAND_ROWS 4
#define BANDS (TILE_ROWS / BAND_ROWS)
#define WARPS ((BLOCK_THREADS + 31) / 32)

// The 16 counts are held as narrowly as their range allows: in 4, 8 or 16 bits each. Words are added whole,
// and a bias keeps each count from going below zero.
typedef uint2 Nibbles;
typedef uint4 Bytes;
typedef struct {
  uint4 even;
  uint4 odd;
} Halves;

#define EACH_NIBBLE(count) (0x11111111U * (count))
#define EACH_BYTE(count) (0x01010101U * (count))
#define EACH_HALF(count) (0x00010001U * (count))

// A row's changes take two columns to an entry, and then one entry for their sum.
#define ROW_ENTRIES (THREAD_COLUMNS / 2 + 1)

// Neighbouring threads use neighbouring entries.
typedef struct {
  // First each column's counts, and their sum. Then the changes of even rows and of odd ones, which saves a
  // barrier.
  uint4 entries[2 * ROW_ENTRIES][BLOCK_THREADS];
  // Of each column within a row, or -1 where the border is zero. Were they private, about one build in ten by
  // PoCL 5.0 would give every thread the same value for one of them.
  int offsets[THREAD_COLUMNS][BLOCK_THREADS];
  // A bit for each bin that a warp's columns have in a band of rows.
  u32 bins[BANDS][WARPS];
  // For each value, what shifts out the thresholds that it does not exceed.
  u8 shifts[256];
} Scratch;

// One thread's part of a tile.
typedef struct {
  int thread;
  int x;
  int channel;
  int count;
  int top;
  int bottom;
  // The columns of its whole warp are adjacent bytes.
  bool is_plain;
} Strip;

DEVICE uint4 all_words(u32 word) { return words4(word, word, word, word); }
DEVICE uint4 plus(uint4 a, uint4 b, u32 bias) {
  return words4(a.x + b.x - bias, a.y + b.y - bias, a.z + b.z - bias, a.w + b.w - bias);
}

DEVICE Bytes with_nibbles(Bytes sum, Nibbles more, int bias) {
  const u32 mask = EACH_BYTE(15);
  return plus(sum, words4(more.x & mask, more.x >> 4 & mask, more.y & mask, more.y >> 4 & mask),
              EACH_BYTE(bias));
}

DEVICE uint4 plus_times(uint4 a, uint4 b, u32 factor) {
  return words4(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor, a.w + b.w * factor);
}

DEVICE Halves with_bytes(Halves sum, Bytes more, u32 factor) {
  const u32 mask = EACH_HALF(255);
  sum.even = plus_times(sum.even, words4(more.x & mask, more.y & mask, more.z & mask, more.w & mask), factor);
  sum.odd = plus_times(
      sum.odd, words4(odd_bytes(more.x, 0), odd_bytes(more.y, 0), odd_bytes(more.z, 0), odd_bytes(more.w, 0)),
      factor);
  return sum;
}

DEVICE Halves with_count(Halves sum, int count, u32 factor) {
  sum.even = plus_times(sum.even, all_words(EACH_HALF(count)), factor);
  sum.odd = plus_times(sum.odd, all_words(EACH_HALF(count)), factor);
  return sum;
}

// A window's counts are biased to reach 0x8000 where they are more than half of it.
#define WINDOW_BIAS (0x7fff - SIDE * SIDE / 2)

// How many thresholds the median exceeds. The counts stay so near 0x8000 that bit 14 is the inverse of 15.
DEVICE u32 thresholds_exceeded(Halves window) {
  const u32 top = EACH_BYTE(0x80);
  const u32 first =
      (odd_bytes(window.even.x, window.odd.x) & top) | (~odd_bytes(window.even.y, window.odd.y) & ~top);
  const u32 second =
      (odd_bytes(window.even.z, window.odd.z) & top) | (~odd_bytes(window.even.w, window.odd.w) & ~top);
  return bit_count((first & EACH_BYTE(0xc0)) | (second >> 2 & EACH_BYTE(0x30)));
}

DEVICE void set_thresholds(LOCAL Scratch* scratch, int thread, int sweep) {
  for (int value = thread; value < 256; value += BLOCK_THREADS) {
    const int exceeded = sweep == COARSE ? max(value - 1, 0) / BIN_VALUES : value - BIN_VALUES * sweep;
    scratch->shifts[value] = (u8)min(max(64 - 4 * exceeded, 0), 63);
  }
}

DEVICE Nibbles one_sample(LOCAL const Scratch* scratch, u32 value) {
  const u64 ones = (u64)0x1111111111111111 >> scratch->shifts[value];
  return words2((u32)ones, (u32)(ones >> 32));
}

// The thread's samples in `count` rows, at most ROWS_AT_ONCE, that lie `step` apart. All are loaded before
// the first is waited for.
DEVICE void load_rows(Picture in, LOCAL const Scratch* scratch, Strip strip, int y, int step, int count,
                      u32* values) {
  int ys[ROWS_AT_ONCE];
  int any_zero = 0;
#pragma unroll
  for (int row = 0; row < ROWS_AT_ONCE; ++row) {
    ys[row] = row < count ? border_position(y + row * step, in.height, in.border) : 0;
    any_zero |= ys[row];
  }
  if (strip.is_plain && any_zero >= 0) {
#pragma unroll
    for (int i = 0; i < ROWS_AT_ONCE * THREAD_COLUMNS; ++i) {
      if (i < count * THREAD_COLUMNS)
        values[i] = (row_of(in.plane, ys[i / THREAD_COLUMNS]) + (strip.x - RADIUS))[i % THREAD_COLUMNS];
    }
    return;
  }
#define OFFSET(i) scratch->offsets[(i) % THREAD_COLUMNS][strip.thread]
#pragma unroll
  for (int i = 0; i < ROWS_AT_ONCE * THREAD_COLUMNS; ++i) {
    if (i < count * THREAD_COLUMNS)
      values[i] = row_of(in.plane, max(ys[i / THREAD_COLUMNS], 0))[(u32)max(OFFSET(i), 0)];
  }
  if (in.border != border_zero) return;
#pragma unroll
  for (int i = 0; i < ROWS_AT_ONCE * THREAD_COLUMNS; ++i) {
    if (i < count * THREAD_COLUMNS && (ys[i / THREAD_COLUMNS] | OFFSET(i)) < 0) values[i] = 0;
  }
}

// Leaves out the rows from `end`.
DEVICE void count_rows(Picture in, LOCAL const Scratch* scratch, Strip strip, int y, int end, Nibbles* sums) {
  u32 values[ROWS_AT_ONCE * THREAD_COLUMNS];
  load_rows(in, scratch, strip, y, 1, ROWS_AT_ONCE, values);
#pragma unroll
  for (int row = 0; row < ROWS_AT_ONCE; ++row) {
    if (row > (SIDE - 1) % ROWS_AT_ONCE && y + ROWS_AT_ONCE > end) continue;
#pragma unroll
    for (int i = 0; i < THREAD_COLUMNS; ++i) {
      const Nibbles one = one_sample(scratch, values[row * THREAD_COLUMNS + i]);
      sums[i] = words2(sums[i].x + one.x, sums[i].y + one.y);
    }
  }
}

// Shares the counts of the thread's columns and their sum, for the windows of row `y`.
DEVICE void count_columns(Picture in, LOCAL Scratch* scratch, Strip strip, int y) {
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; ++i) scratch->entries[i][strip.thread] = all_words(0);
#pragma unroll 1
  for (int first = y - RADIUS; first <= y + RADIUS; first += 15) {
    Nibbles sums[THREAD_COLUMNS];
#pragma unroll
    for (int i = 0; i < THREAD_COLUMNS; ++i) sums[i] = words2(0, 0);
#pragma unroll 1
    for (int row = first; row < min(first + 15, y + RADIUS + 1); row += ROWS_AT_ONCE)
      count_rows(in, scratch, strip, row, y + RADIUS + 1, sums);
#pragma unroll
    for (int i = 0; i < THREAD_COLUMNS; ++i)
      scratch->entries[i][strip.thread] = with_nibbles(scratch->entries[i][strip.thread], sums[i], 0);
  }
  Halves total = {all_words(0), all_words(0)};
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; ++i) total = with_bytes(total, scratch->entries[i][strip.thread], 1);
  scratch->entries[THREAD_COLUMNS][strip.thread] = total.even;
  scratch->entries[THREAD_COLUMNS + 1][strip.thread] = total.odd;
}

// The counts of a thread's first window. `steps[i]` is 128 plus what window i + 1 has more than window i, or
// for an odd i has less, so that the biases cancel. Columns count from the thread's first.
DEVICE Halves first_window(LOCAL const Scratch* scratch, int thread, Bytes* steps) {
#define ENTRY(entry, later) scratch->entries[entry][min(thread + (later), BLOCK_THREADS - 1)]
#define COLUMN(column) ENTRY((column) % THREAD_COLUMNS, (column) / THREAD_COLUMNS)
  Halves window = {all_words(EACH_HALF(WINDOW_BIAS)), all_words(EACH_HALF(WINDOW_BIAS))};
  for (int i = 0; i < SIDE / THREAD_COLUMNS; ++i) {
    window.even = plus(window.even, ENTRY(THREAD_COLUMNS, i), 0);
    window.odd = plus(window.odd, ENTRY(THREAD_COLUMNS + 1, i), 0);
  }
#pragma unroll
  for (int column = SIDE / THREAD_COLUMNS * THREAD_COLUMNS; column < SIDE; ++column)
    window = with_bytes(window, COLUMN(column), 1);
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS - 1; ++i) {
    steps[i] = plus_times(all_words(EACH_BYTE(128)), plus_times(COLUMN(i + SIDE), COLUMN(i), ~0U),
                          i % 2 == 0 ? 1 : ~0U);
  }
  return window;
}

// Shares what each of the thread's columns gains by a step down, plus 1, and the sum of those.
DEVICE void share_changes(LOCAL const Scratch* scratch, LOCAL uint4* shared, const u32* entering,
                          const u32* leaving) {
  Nibbles changes[THREAD_COLUMNS];
  Bytes total = all_words(0);
  Nibbles sum = words2(0, 0);
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; ++i) {
    const Nibbles gained = one_sample(scratch, entering[i]);
    const Nibbles lost = one_sample(scratch, leaving[i]);
    changes[i] = words2(EACH_NIBBLE(1) + gained.x - lost.x, EACH_NIBBLE(1) + gained.y - lost.y);
    sum = words2(sum.x + changes[i].x, sum.y + changes[i].y);
    if (i == 6 || i == THREAD_COLUMNS - 1) total = with_nibbles(total, sum, 0), sum = words2(0, 0);
  }
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; i += 2)
    shared[i / 2 * BLOCK_THREADS] = words4(changes[i].x, changes[i].y, changes[i + 1].x, changes[i + 1].y);
  shared[(ROW_ENTRIES - 1) * BLOCK_THREADS] = total;
}

DEVICE Nibbles shared_change(LOCAL const uint4* shared, int column, int last_thread) {
  const uint4 two =
      shared[column % THREAD_COLUMNS / 2 * BLOCK_THREADS + min(column / THREAD_COLUMNS, last_thread)];
  return column % 2 == 0 ? words2(two.x, two.y) : words2(two.z, two.w);
}

// Moves the first window and the steps down a row.
DEVICE Halves step_down(LOCAL const uint4* shared, int thread, Halves window, Bytes* steps) {
  const int last_thread = BLOCK_THREADS - 1 - thread;
  Nibbles rest = words2(0, 0);
#pragma unroll
  for (int column = SIDE / THREAD_COLUMNS * THREAD_COLUMNS; column < SIDE; ++column) {
    const Nibbles change = shared_change(shared, column, last_thread);
    rest = words2(rest.x + change.x, rest.y + change.y);
  }
  Bytes total = with_nibbles(all_words(0), rest, 0);
#pragma unroll
  for (int i = 0; i < SIDE / THREAD_COLUMNS; ++i)
    total = plus(total, shared[(ROW_ENTRIES - 1) * BLOCK_THREADS + i], 0);
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS - 1; ++i) {
    const Nibbles gained = shared_change(shared, i % 2 == 0 ? i + SIDE : i, last_thread);
    const Nibbles lost = shared_change(shared, i % 2 == 0 ? i : i + SIDE, last_thread);
    steps[i] = with_nibbles(
        steps[i], words2(EACH_NIBBLE(2) + gained.x - lost.x, EACH_NIBBLE(2) + gained.y - lost.y), 2);
  }
  return with_count(with_bytes(window, total, 1), SIDE, ~0U);
}

// For each of the thread's windows in a row.
DEVICE void find_exceeded(Halves window, const Bytes* steps, int height, u32* exceeded) {
  const u32 minus_one = USES_MULTIPLIER ? hidden_minus_one(height) : ~0U;
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; i += 2) {
    if (i > 0) window = with_bytes(window, steps[i - 1], minus_one);
    exceeded[i] = thresholds_exceeded(window);
    window = with_bytes(window, steps[i], 1);
    exceeded[i + 1] = thresholds_exceeded(with_count(window, 128, minus_one));
  }
}

DEVICE u32 bins_of(const u32* exceeded, int count) {
  u32 bins = 0;
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; ++i) bins |= i < count ? 1U << exceeded[i] : 0;
  return bins;
}

DEVICE void store_bin(const u32* exceeded, int count, int bin, GLOBAL u8* to, int step) {
  const u32 least = bin == 0 ? 0 : 1;
#pragma unroll
  for (int i = 0; i < THREAD_COLUMNS; ++i) {
    if (i < count && exceeded[i] - least <= BIN_VALUES - least)
      to[i * step] = (u8)(BIN_VALUES * bin + exceeded[i]);
  }
}

// A coarse sweep notes the bins of a row's medians, and gives them. A fine one writes those in its bin.
DEVICE u32 settle_row(Picture in, Plane out, LOCAL Scratch* scratch, Strip strip, int sweep, int y,
                      Halves window, const Bytes* steps) {
  LOCAL u32* bins = &scratch->bins[(u32)(y - strip.top) / BAND_ROWS][strip.thread / 32];
  if (sweep != COARSE && (*bins >> sweep & 1) == 0) return 0;
  u32 exceeded[THREAD_COLUMNS];
  find_exceeded(window, steps, in.height, exceeded);
  if (sweep == COARSE) {
    const u32 found = bins_of(exceeded, strip.count);
    local_or(bins, found);
    return found;
  }
  GLOBAL u8* to = row_of(out, y) + strip.x * in.channels + strip.channel;
  if (in.channels == 1 && strip.count == THREAD_COLUMNS) {
    store_bin(exceeded, THREAD_COLUMNS, sweep, to, 1);
  } else {
    store_bin(exceeded, strip.count, sweep, to, in.channels);
  }
  return 0;
}

// Over rows [top, bottom) of the picture. A thread that has nothing to settle still counts its columns.
// Gives the bins that the thread found.
DEVICE u32 sweep_rows(Picture in, Plane out, LOCAL Scratch* scratch, Strip strip, int sweep, int top,
                      int bottom, bool settles) {
  set_thresholds(scratch, strip.thread, sweep);
  block_barrier();
  count_columns(in, scratch, strip, top - 1);
  block_barrier();
  Bytes steps[THREAD_COLUMNS - 1];
  Halves window = first_window(scratch, strip.thread, steps);
  // The row that leaves the windows, and then the one that enters.
  u32 values[2 * THREAD_COLUMNS];
  load_rows(in, scratch, strip, top - RADIUS - 1, SIDE, 2, values);
  block_barrier();
  u32 own_bins = 0;
  int y = top;
  do {
    LOCAL uint4* shared = &scratch->entries[(y & 1) * ROW_ENTRIES][strip.thread];
    share_changes(scratch, shared, values + THREAD_COLUMNS, values);
    load_rows(in, scratch, strip, y - RADIUS, SIDE, 2, values);
    block_barrier();
    if (settles) {
      window = step_down(shared, strip.thread, window, steps);
      own_bins |= settle_row(in, out, scratch, strip, sweep, y, window, steps);
    }
  } while (++y < bottom);
  block_barrier();
  return own_bins;
}

DEVICE u32 bins_of_band(LOCAL const Scratch* scratch, int band) {
  u32 bins = 0;
  for (int warp = 0; warp < WARPS; ++warp) bins |= scratch->bins[band][warp];
  return bins;
}

DEVICE void finish_strip(Picture in, MedianOutput out, Strip strip) {
  for (int y = strip.top; y < strip.bottom; ++y) {
    for (int i = 0; i < strip.count; ++i) {
      const int sample = (strip.x + i) * in.channels + strip.channel;
      GLOBAL u8* median = row_of(out.median, y) + sample;
      if (strip.channel == out.opaque_channel) *median = (u8)out.opaque_value;
      if (out.with_residual)
        store_residual(out, sample, y, strip.channel, *median, row_of(in.plane, y)[sample]);
    }
  }
}

DEVICE void median_histogram(Picture in, MedianOutput out, LOCAL Scratch* scratch) {
  const int left = block_x() / in.channels * TILE_COLUMNS;
  Strip strip;
  strip.thread = thread_y() * BLOCK_WIDTH + thread_x();
  strip.x = left + strip.thread * THREAD_COLUMNS;
  strip.channel = block_x() % in.channels;
  strip.count = min(min(left + TILE_COLUMNS, in.width) - strip.x, THREAD_COLUMNS);
  strip.top = block_y() * TILE_ROWS;
  strip.bottom = min(strip.top + TILE_ROWS, in.height);
  const int warp_x = left - RADIUS + (strip.thread & -32) * THREAD_COLUMNS;
  strip.is_plain = in.channels == 1 && warp_x >= 0 && warp_x + 32 * THREAD_COLUMNS <= in.width;
#pragma unroll 1
  for (int i = 0; i < THREAD_COLUMNS; ++i) {
    const int x = border_position(strip.x + i - RADIUS, in.width, in.border);
    scratch->offsets[i][strip.thread] = x < 0 ? -1 : x * in.channels + strip.channel;
  }
  for (int i = strip.thread; i < BANDS * WARPS; i += BLOCK_THREADS) scratch->bins[i / WARPS][i % WARPS] = 0;

  // Bit 0 stands for the coarse sweep, and bit n + 1 for that of bin n.
  u32 wanted = 1;
  u32 own = strip.count > 0 && strip.top < in.height && strip.channel != out.opaque_channel ? 1 : 0;
  int sweep = COARSE;
  do {
    while ((wanted >> (sweep + 1) & 1) == 0) ++sweep;
    int first = 0;
    int end = BANDS;
    while (sweep != COARSE && (bins_of_band(scratch, first) >> sweep & 1) == 0) ++first;
    while (sweep != COARSE && (bins_of_band(scratch, end - 1) >> sweep & 1) == 0) --end;
    own |= sweep_rows(in, out.median, scratch, strip, sweep, strip.top + first * BAND_ROWS,
                      min(strip.top + end * BAND_ROWS, strip.bottom), (own >> (sweep + 1) & 1) != 0)
           << 1;
    for (int band = 0; sweep == COARSE && band < BANDS; ++band) wanted |= bins_of_band(scratch, band) << 1;
  } while (wanted >> (++sweep + 1) != 0);
  if (out.with_residual || strip.channel == out.opaque_channel) finish_strip(in, out, strip);
}
