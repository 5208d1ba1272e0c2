// Copies a block's part of the picture, with RADIUS pixels round it, to shared memory. Borders and
// alignment end here: a filter reads the copy at fixed offsets, for any number of channels.
// Needs RADIUS, and TILE_ROWS, the rows of output of one block. For 32-bit samples, STAGED may name a
// function to apply to each.

#ifndef STAGED
#define STAGED(word) (word)
#endif

#define BLOCK_THREADS (BLOCK_WIDTH * BLOCK_HEIGHT)
// Each thread covers four samples of a row.
#define TILE_SAMPLES (4 * BLOCK_WIDTH)
#define STAGED_ROWS (TILE_ROWS + 2 * RADIUS)
// Room for a halo of four channels on each side, starting anywhere within a 16-byte chunk.
#define STAGED_ROW_CHUNKS (((TILE_SAMPLES + 8 * RADIUS) * SAMPLE_BYTES + 30) / 16)
#define STAGED_CHUNKS (STAGED_ROWS * STAGED_ROW_CHUNKS)
#define STAGED_PITCH (STAGED_ROW_CHUNKS * CHUNK_SAMPLES)
#define CHUNK_SAMPLES (16 / SAMPLE_BYTES)
#define STAGING_PASSES ((STAGED_CHUNKS + BLOCK_THREADS - 1) / BLOCK_THREADS)

// Samples [begin, end) of a row. They may lie outside it.
typedef struct {
  int begin;
  int end;
} Span;

#if IS_PACKED
// A piece is the fewest groups that give whole chunks.
#define PIECE_SAMPLES (PIECE_GROUPS * GROUP_SAMPLES)
#define PIECE_BYTES (PIECE_GROUPS * GROUP_BYTES)
#define PIECE_CHUNKS (PIECE_SAMPLES / CHUNK_SAMPLES)
#define PIECE_WORDS ((PIECE_BYTES + 3) / 4)
#define ROW_PIECES ((STAGED_ROW_CHUNKS + 2 * PIECE_CHUNKS - 2) / PIECE_CHUNKS)
#define PIECE_PASSES ((STAGED_ROWS * ROW_PIECES + BLOCK_THREADS - 1) / BLOCK_THREADS)

// The part of `needed` that lies in whole pieces. A piece is read as aligned words, which reach up to three
// bytes to either side of it, and the last group of a row may be cut short.
DEVICE Span wide_span(Picture in, Span needed) {
  const int readable_bytes = max((in.width - 1) / GROUP_SAMPLES * GROUP_BYTES - 3, 0);
  const int first_piece = rows_aligned(in.plane, 4) ? 0 : (PIECE_BYTES + 2) / PIECE_BYTES;
  Span wide = {max(needed.begin, first_piece * PIECE_SAMPLES),
               min(needed.end, readable_bytes / PIECE_BYTES * PIECE_SAMPLES)};
  if (wide.end <= wide.begin) wide.begin = wide.end = needed.begin;
  return wide;
}

// Depacks every piece that has a sample of `wide`. `origin` is the sample of a row at which a staged row
// starts. All loads are issued before the first store waits for one.
DEVICE void stage_chunks(Picture in, LOCAL uint4* staged, int origin, int top, Span wide) {
  const int thread = thread_y() * BLOCK_WIDTH + thread_x();
  const bool rows_inside = top >= 0 && top + STAGED_ROWS <= in.height;
  const int first_piece = (origin + PIECE_SAMPLES) / PIECE_SAMPLES - 1;
  u32 words[PIECE_PASSES][PIECE_WORDS + 1];
  u32 skews[PIECE_PASSES];
#pragma unroll
  for (int pass = 0; pass < PIECE_PASSES; ++pass) {
    const u32 task = pass * BLOCK_THREADS + thread;
    const int piece = first_piece + task % ROW_PIECES;
    int y = top + task / ROW_PIECES;
    if (!rows_inside) y = border_position(y, in.height, in.border);
    const bool is_read = task < STAGED_ROWS * ROW_PIECES && y >= 0 && wide.end > wide.begin &&
                         (piece + 1) * PIECE_SAMPLES > wide.begin && piece * PIECE_SAMPLES < wide.end;
    skews[pass] = 0;
#pragma unroll
    for (int i = 0; i <= PIECE_WORDS; ++i) words[pass][i] = 0;
    if (is_read) {
      GLOBAL const u8* from = row_of(in.plane, y) + (u32)piece * PIECE_BYTES;
      skews[pass] = misalignment(from, 4);
      GLOBAL const u32* aligned = (GLOBAL const u32*)(from - skews[pass]);
#pragma unroll
      for (int i = 0; i < PIECE_WORDS; ++i) words[pass][i] = aligned[i];
      if (skews[pass] + PIECE_BYTES > 4 * PIECE_WORDS) words[pass][PIECE_WORDS] = aligned[PIECE_WORDS];
    }
  }
  const int first_chunk = PIECE_CHUNKS == 1 ? 0 : first_piece * PIECE_CHUNKS - origin / CHUNK_SAMPLES;
#pragma unroll
  for (int pass = 0; pass < PIECE_PASSES; ++pass) {
    const u32 task = pass * BLOCK_THREADS + thread;
    u32 packed[PIECE_WORDS];
#pragma unroll
    for (int i = 0; i < PIECE_WORDS; ++i)
      packed[i] = shift_pair_right(words[pass][i], words[pass][i + 1], 8 * skews[pass]);
    u32 samples[4 * PIECE_CHUNKS];
    depack_piece(packed, samples);
#pragma unroll
    for (int i = 0; i < PIECE_CHUNKS; ++i) {
      const u32 chunk = first_chunk + task % ROW_PIECES * PIECE_CHUNKS + i;
      if (task < STAGED_ROWS * ROW_PIECES && chunk < STAGED_ROW_CHUNKS) {
        staged[task / ROW_PIECES * STAGED_ROW_CHUNKS + chunk] =
            words4(samples[4 * i], samples[4 * i + 1], samples[4 * i + 2], samples[4 * i + 3]);
      }
    }
  }
}
#else
// The part of `needed` that lies in whole, aligned chunks.
DEVICE Span wide_span(Picture in, Span needed) {
  Span wide = {max(needed.begin, 0), min(needed.end, in.width * in.channels & -CHUNK_SAMPLES)};
  if (!rows_aligned(in.plane, 16) || wide.end < wide.begin) wide.end = wide.begin;
  return wide;
}

// `origin` is the sample of a row at which a staged row starts. All loads are issued before the first
// store waits for one.
DEVICE void stage_chunks(Picture in, LOCAL uint4* staged, int origin, int top, Span wide) {
  const Span span = {wide.begin & -CHUNK_SAMPLES, wide.end > wide.begin ? wide.end : 0};
  const int thread = thread_y() * BLOCK_WIDTH + thread_x();
  const bool rows_inside = top >= 0 && top + STAGED_ROWS <= in.height;
  uint4 chunks[STAGING_PASSES];
#pragma unroll
  for (int pass = 0; pass < STAGING_PASSES; ++pass) {
    const u32 chunk = pass * BLOCK_THREADS + thread;
    const int sample = origin + chunk % STAGED_ROW_CHUNKS * CHUNK_SAMPLES;
    int y = top + chunk / STAGED_ROW_CHUNKS;
    if (!rows_inside) y = border_position(y, in.height, in.border);
    chunks[pass] = words4(0, 0, 0, 0);
    if (chunk < STAGED_CHUNKS && y >= 0 && sample >= span.begin && sample < span.end) {
      chunks[pass] = *(GLOBAL const uint4*)(row_of(in.plane, y) + (u32)sample * SAMPLE_BYTES);
    }
  }
#pragma unroll
  for (int pass = 0; pass < STAGING_PASSES; ++pass) {
    const int chunk = pass * BLOCK_THREADS + thread;
    const uint4 words = chunks[pass];
    if (chunk < STAGED_CHUNKS)
      staged[chunk] = words4(STAGED(words.x), STAGED(words.y), STAGED(words.z), STAGED(words.w));
  }
}
#endif

// Stages what lies in `needed` and outside `done`, one sample at a time.
DEVICE void stage_samples(Picture in, LOCAL Sample* staged, int origin, int top, Span needed, Span done) {
  const int before = done.begin - needed.begin;
  const int count = before + needed.end - done.end;
  for (int i = thread_x(); i < count; i += BLOCK_WIDTH) {
    const int sample = i < before ? needed.begin + i : done.end + i - before;
    const int x = (sample + RADIUS * in.channels) / in.channels - RADIUS;
    for (int row = thread_y(); row < STAGED_ROWS; row += BLOCK_HEIGHT) {
      staged[row * STAGED_PITCH + sample - origin] =
          (Sample)STAGED(sample_at(in, x, top + row, sample - x * in.channels));
    }
  }
}

// The whole block calls this, for outputs that start at sample `first` of row `top`. Returns where the
// top left sample of the first output's window is. Beyond the last output's window, the copy holds zeros.
DEVICE LOCAL const Sample* stage_tile(Picture in, LOCAL uint4* staged, int first, int top) {
  const int row_samples = in.width * in.channels;
  const int halo = RADIUS * in.channels;
  const Span needed = {first - halo, min(first + TILE_SAMPLES, row_samples) + halo};
  const int origin = needed.begin & -CHUNK_SAMPLES;

  const Span wide = wide_span(in, needed);
  stage_chunks(in, staged, origin, top - RADIUS, wide);
  block_barrier();
  if (wide.begin != needed.begin || wide.end != needed.end) {
    stage_samples(in, (LOCAL Sample*)staged, origin, top - RADIUS, needed, wide);
  }
  block_barrier();
  return (LOCAL const Sample*)staged + (needed.begin - origin);
}
