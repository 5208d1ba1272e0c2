// Large windows of u16 and f32. A block sorts the candidates: those samples of its tile's region that can be
// a median. For each group of 32 in that order it makes a mask for every column of outputs, of the candidates
// that the column's windows reach, and one for every row. An output then counts along the sorted list a group
// at a time, by the bits that its two masks share.
// Needs FINDS_BOUNDS, without which all but the extreme keys are candidates, and SORT_BITS.

#include "common/kernels/median_region.h"

#define SORT_CAPACITY (FINDS_BOUNDS ? SPARE : REGION_COLUMNS * REGION_ROWS)

#include "common/kernels/block_sort.h"

// Masks are made for this many groups at a time. The pitch keeps 16-byte loads in different banks.
#define GROUPS 16
#define MASK_PITCH (GROUPS + 4)
#define MASK_WORDS ((TILE_COLUMNS + TILE_ROWS) * MASK_PITCH)
// For each column of the region, first a bit for each sample that is below every candidate, and then a byte
// for each row of outputs, which counts those in its window's rows.
#define BELOW_PITCH 9
#define BELOW_WORDS (REGION_COLUMNS * BELOW_PITCH)
#define WORK_WORDS (MASK_WORDS > BELOW_WORDS ? MASK_WORDS : BELOW_WORDS)

// An output's state is how many more candidates of its window precede its median, or one of these.
#define IS_LOW_BOUND (-1)
#define IS_CANDIDATE(index) (-2 - (index))

typedef struct {
  // In turn: the histograms of the bounds, what is below the candidates, and the masks.
  uint4 work[(WORK_WORDS + 3) / 4];
  // Tags are a row of the region in the high byte, and a column in the low.
  Entries candidates;
  short states[TILE_ROWS][TILE_COLUMNS];
  Bounds bounds;
  u32 candidate_count;
  u32 settled_count;
} Scratch;

DEVICE void gather_candidates(Picture in, Tile tile, LOCAL Scratch* scratch) {
  const u32 low = scratch->bounds.keys[0];
  const u32 high = scratch->bounds.keys[1];
#pragma unroll 1
  for (u32 batch = tile.thread; batch < REGION_BATCHES; batch += BLOCK_THREADS) {
    u32 keys[BATCH_ROWS];
    const int rows = load_batch(in, tile, batch, keys);
    u32 below = 0;
    u32 taken = 0;
#pragma unroll
    for (int i = 0; i < BATCH_ROWS; ++i) {
      below |= (keys[i] <= low ? 1U : 0U) << i;
      taken |= (keys[i] < high ? 1U : 0U) << i;
    }
    taken &= ~below & ((1U << min(rows, BATCH_ROWS)) - 1);
    const u32 x = batch % REGION_COLUMNS;
    ((LOCAL u8*)scratch->work)[4 * BELOW_PITCH * x + batch / REGION_COLUMNS] = (u8)below;
    int index = (int)local_add(&scratch->candidate_count, bit_count(taken));
    const u32 tag = (u32)(REGION_ROWS - rows) << 8 | x;
#pragma unroll
    for (int i = 0; i < BATCH_ROWS; ++i) {
      if ((taken >> i & 1) == 0) continue;
      store_entry(&scratch->candidates, SLOT(index), (Entry)keys[i] << KEY_SHIFT | (tag + (i << 8)));
      ++index;
    }
  }
}

// Turns a column's bits into its counts.
DEVICE void count_column(LOCAL u32* column) {
  LOCAL const u8* bits = (LOCAL const u8*)column;
  u32 count = 0;
  u32 leaving = 0;
  u64 entering = 0;
#pragma unroll
  for (int i = 0; i < COLUMN_BATCHES; ++i) {
    const u32 byte = bits[i];
    if (i <= SIDE / 8) count += bit_count(i < SIDE / 8 ? byte : byte & ((1U << SIDE % 8) - 1));
    if (i < 4) leaving |= byte << (8 * i & 31);
    if (i >= SIDE / 8) entering |= (u64)byte << (8 * (i - SIDE / 8) & 63);
  }
  entering >>= SIDE % 8;
#pragma unroll 1
  for (int word = 0; word < (TILE_ROWS + 3) / 4; ++word) {
    u32 counts = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i, entering >>= 1, leaving >>= 1) {
      counts |= count << 8 * i;
      count += ((u32)entering & 1) - (leaving & 1);
    }
    column[word] = counts;
  }
}

// Each task adds up the columns of four windows, one above the other.
DEVICE void start_states(LOCAL Scratch* scratch, int thread) {
  LOCAL const u32* below = (LOCAL const u32*)scratch->work;
  for (int task = thread; task < (TILE_ROWS + 3) / 4 * TILE_COLUMNS; task += BLOCK_THREADS) {
    const int x = task % TILE_COLUMNS;
    const int word = task / TILE_COLUMNS;
    u32 all = 0;
    u32 odd = 0;
    for (int i = 0; i < SIDE; ++i) {
      const u32 counts = below[(x + i) * BELOW_PITCH + word];
      all += counts;
      odd += odd_bytes(counts, 0);
    }
    const u32 even = all - (odd << 8);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int count = (int)((i % 2 == 0 ? even : odd) >> 16 * (i / 2) & 0xffff);
      if (4 * word + i < TILE_ROWS)
        scratch->states[4 * word + i][x] = (short)max(MIDDLE - count, IS_LOW_BOUND);
    }
  }
}

// Marks where, among `count` outputs in a line, windows begin and cease to reach a position of the region.
DEVICE void mark_reach(LOCAL u32* masks, int position, int count, u32 bit) {
  local_add(&masks[max(position - 2 * RADIUS, 0) * MASK_PITCH], bit);
  if (position + 1 < count) local_add(&masks[(position + 1) * MASK_PITCH], 0 - bit);
}

// For the groups from candidate `first`: the columns' masks, and then the rows'. Ends with a barrier.
DEVICE void make_masks(LOCAL Scratch* scratch, int thread, int first, int count) {
  LOCAL u32* masks = (LOCAL u32*)scratch->work;
  for (int i = thread; i < MASK_WORDS / 4; i += BLOCK_THREADS) scratch->work[i] = words4(0, 0, 0, 0);
  block_barrier();
  for (u32 i = thread; i < 32 * GROUPS; i += BLOCK_THREADS) {
    const int index = first + (int)(i % GROUPS * 32 + i / GROUPS);
    if (index >= count) continue;
    const int tag = (int)(load_entry(&scratch->candidates, SLOT(index)) & 0xffff);
    mark_reach(masks + i % GROUPS, tag & 255, TILE_COLUMNS, 1U << i / GROUPS);
    mark_reach(masks + TILE_COLUMNS * MASK_PITCH + i % GROUPS, tag >> 8, TILE_ROWS, 1U << i / GROUPS);
  }
  block_barrier();
  for (int i = thread; i < 2 * GROUPS; i += BLOCK_THREADS) {
    LOCAL u32* line = masks + i / GROUPS * TILE_COLUMNS * MASK_PITCH + i % GROUPS;
    u32 mask = 0;
#pragma unroll
    for (int at = 0; at < TILE_COLUMNS; ++at) {
      if (at < TILE_ROWS || i < GROUPS) line[at * MASK_PITCH] = mask += line[at * MASK_PITCH];
    }
  }
  block_barrier();
}

// The position of the set bit that has `before` others below it.
DEVICE int set_bit_after(u32 bits, u32 before) {
  int position = 0;
#pragma unroll
  for (int width = 16; width > 0; width /= 2) {
    const u32 count = bit_count(bits >> position & ((1U << width) - 1));
    if (count <= before) position += width, before -= count;
  }
  return position;
}

// The state of an output after the groups from candidate `first`.
DEVICE int count_along(int state, const u32* column, LOCAL const uint4* row, LOCAL const u32* shared_column,
                       int first) {
  // Each group's place is joined to the state before it. The least that is not negative has the median.
  int left = state * GROUPS;
  u32 last = ~0U;
#pragma unroll
  for (int i = 0; i < GROUPS / 4; ++i) {
    const uint4 four = row[i];
    const u32 masks[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      last = min(last, (u32)(left + (GROUPS - 1 - 4 * i - k)));
      left -= GROUPS * (int)bit_count(masks[k] & column[4 * i + k]);
    }
  }
  if (left >= 0) return left / GROUPS;
  const int group = GROUPS - 1 - (int)(last % GROUPS);
  const u32 in_window = ((LOCAL const u32*)row)[group] & shared_column[group];
  return IS_CANDIDATE(first + 32 * group + set_bit_after(in_window, last / GROUPS));
}

// Gives how many of the thread's outputs are settled.
DEVICE u32 advance_states(LOCAL Scratch* scratch, int first) {
  u32 settled = 0;
  for (int x = thread_x(); x < TILE_COLUMNS; x += BLOCK_WIDTH) {
    LOCAL const uint4* shared_column = scratch->work + x * (MASK_PITCH / 4);
    u32 column[GROUPS];
#pragma unroll
    for (int i = 0; i < GROUPS / 4; ++i) {
      const uint4 four = shared_column[i];
      column[4 * i] = four.x, column[4 * i + 1] = four.y, column[4 * i + 2] = four.z,
                 column[4 * i + 3] = four.w;
    }
#pragma unroll 1
    for (int y = thread_y(); y < TILE_ROWS; y += BLOCK_HEIGHT) {
      int state = scratch->states[y][x];
      if (state >= 0) {
        state = count_along(state, column, scratch->work + (TILE_COLUMNS + y) * (MASK_PITCH / 4),
                            (LOCAL const u32*)shared_column, first);
        scratch->states[y][x] = (short)state;
      }
      settled += state < 0 ? 1 : 0;
    }
  }
  return settled;
}

DEVICE u32 key_of_state(LOCAL const Scratch* scratch, int state) {
  if (state >= IS_LOW_BOUND) return scratch->bounds.keys[state == IS_LOW_BOUND ? 0 : 1];
  return (u32)(load_entry(&scratch->candidates, SLOT(IS_CANDIDATE(state))) >> KEY_SHIFT);
}

DEVICE void median_ranks(Picture in, MedianOutput out, LOCAL Scratch* scratch) {
  const Tile tile = tile_of_block(in);
  if (tile.thread == 0) scratch->candidate_count = scratch->settled_count = 0;
#if FINDS_BOUNDS
  find_bounds(in, tile, &scratch->bounds, (LOCAL u32*)scratch->work);
#else
  if (tile.thread < 2) scratch->bounds.keys[tile.thread] = (Sample)-tile.thread;
  block_barrier();
#endif
  gather_candidates(in, tile, scratch);
  block_barrier();
  for (int x = tile.thread; x < REGION_COLUMNS; x += BLOCK_THREADS)
    count_column((LOCAL u32*)scratch->work + x * BELOW_PITCH);
  block_barrier();
  start_states(scratch, tile.thread);
  const int count = (int)scratch->candidate_count;
  sort_entries(&scratch->candidates, count, tile.thread);

  u32 reported = 0;
  int first = 0;
  do {
    make_masks(scratch, tile.thread, first, count);
    const u32 settled = advance_states(scratch, first);
    if (settled != reported) local_add(&scratch->settled_count, settled - reported);
    reported = settled;
    first += 32 * GROUPS;
    block_barrier();
  } while (first < count && scratch->settled_count < TILE_COLUMNS * TILE_ROWS);

  for (int i = tile.thread; i < TILE_COLUMNS * TILE_ROWS; i += BLOCK_THREADS) {
    const int x = tile.left + i % TILE_COLUMNS;
    const int y = tile.top + i / TILE_COLUMNS;
    if (x >= in.width || y >= in.height) continue;
    const u32 key = key_of_state(scratch, scratch->states[i / TILE_COLUMNS][i % TILE_COLUMNS]);
    store_sample(row_of(out.median, y) + (x * in.channels + tile.channel) * SAMPLE_BYTES, SAMPLE_BYTES,
                 tile.channel == out.opaque_channel ? out.opaque_value : sample_of(key));
  }
}
