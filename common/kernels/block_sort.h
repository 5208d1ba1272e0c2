// A block sorts SORT_CAPACITY entries, at most 8192, in shared memory: keys of SAMPLE_BYTES with 16-bit tags.
// The sort is bitonic. In a round, a thread takes the entries whose indices differ in SORT_BITS adjacent
// bits, and does that many stages in registers. Needs BLOCK_THREADS.

#define SORT_HELD (1 << SORT_BITS)
// A gap after every SORT_HELD entries keeps the threads of a round in different banks.
#define SLOT(index) ((index) + ((index) >> SORT_BITS))
#define WHOLE_TASKS(count) (((count) + SORT_HELD - 1) & -SORT_HELD)

typedef struct {
  u32 words[SLOT(WHOLE_TASKS(SORT_CAPACITY))];
#if SAMPLE_BYTES == 4
  u16 tags[SLOT(WHOLE_TASKS(SORT_CAPACITY))];
#endif
} Entries;

// The key is the high half.
#if SAMPLE_BYTES == 4
typedef u64 Entry;

DEVICE Entry load_entry(LOCAL const Entries* entries, int slot) {
  return (u64)entries->words[slot] << 32 | entries->tags[slot];
}

DEVICE void store_entry(LOCAL Entries* entries, int slot, Entry entry) {
  entries->words[slot] = (u32)(entry >> 32);
  entries->tags[slot] = (u16)entry;
}

DEVICE void order_pair(Entry* first, Entry* second) {
  const u32 a = (u32)(*first >> 32);
  const u32 b = (u32)(*second >> 32);
  const u32 tag_a = (u32)*first;
  const u32 tag_b = (u32)*second;
  *first = (u64)min(a, b) << 32 | (a > b ? tag_b : tag_a);
  *second = (u64)max(a, b) << 32 | (a > b ? tag_a : tag_b);
}
#else
typedef u32 Entry;

DEVICE Entry load_entry(LOCAL const Entries* entries, int slot) { return entries->words[slot]; }
DEVICE void store_entry(LOCAL Entries* entries, int slot, Entry entry) { entries->words[slot] = entry; }

DEVICE void order_pair(Entry* first, Entry* second) {
  const Entry least = min(*first, *second);
  *second = max(*first, *second);
  *first = least;
}
#endif

#define KEY_SHIFT (8 * SAMPLE_BYTES)
// What lies past the last entry. No real key may have every bit set.
#define ABSENT_ENTRY (~(Entry)0)

// Orders each entry whose index lacks `bit` with the one whose index differs by `partner`.
DEVICE void order_held(Entry* held, int bit, int partner) {
#pragma unroll
  for (int i = 0; i < SORT_HELD; ++i) {
    if ((i & bit) == 0) order_pair(&held[i], &held[i ^ partner]);
  }
}

DEVICE void sort_held(Entry* held) {
#pragma unroll
  for (int level = 0; level < SORT_BITS; ++level) {
#pragma unroll
    for (int stage = SORT_BITS - 1; stage >= 0; --stage) {
      if (stage <= level) order_held(held, 1 << stage, stage == level ? (2 << stage) - 1 : 1 << stage);
    }
  }
}

DEVICE void merge_held(Entry* held, int stages) {
#pragma unroll
  for (int stage = SORT_BITS - 1; stage >= 0; --stage) {
    if (stage < stages) order_held(held, 1 << stage, 1 << stage);
  }
}

// Runs of 2^level entries rise and fall in turn. The last always rises, so that absent entries never move.
// A falling run is held with its bits inverted, so that every exchange puts the smaller first.
DEVICE bool run_falls(int index, int count, int level) { return ((index ^ (count - 1)) >> level & 1) != 0; }

// A thread's entries are those at `first` + (i << `low_bit`), for i below `count`. Most threads have them
// all, which spares a test of each.
DEVICE void load_held(LOCAL const Entries* entries, int first, int low_bit, int count, Entry* held) {
  if (count >= SORT_HELD) {
#pragma unroll
    for (int i = 0; i < SORT_HELD; ++i) held[i] = load_entry(entries, SLOT(first) + SLOT(i << low_bit));
    return;
  }
#pragma unroll
  for (int i = 0; i < SORT_HELD; ++i) {
    const Entry entry = load_entry(entries, SLOT(first) + (i < count ? SLOT(i << low_bit) : 0));
    held[i] = i < count && i << low_bit < SORT_CAPACITY ? entry : ABSENT_ENTRY;
  }
}

DEVICE void store_held(LOCAL Entries* entries, int first, int low_bit, int count, const Entry* held) {
  if (count >= SORT_HELD) {
#pragma unroll
    for (int i = 0; i < SORT_HELD; ++i) store_entry(entries, SLOT(first) + SLOT(i << low_bit), held[i]);
    return;
  }
  // An absent entry goes where the first one then does.
#pragma unroll
  for (int i = SORT_HELD - 1; i >= 0; --i) {
    if (i << low_bit < SORT_CAPACITY)
      store_entry(entries, SLOT(first) + (i < count ? SLOT(i << low_bit) : 0), held[i]);
  }
}

DEVICE void invert_held(Entry* held, bool inverts) {
#pragma unroll
  for (int i = 0; i < SORT_HELD; ++i) held[i] ^= inverts ? ABSENT_ENTRY : 0;
}

// The stages of a level that lie in the SORT_BITS bits from `low_bit`. The first round does all the levels
// that one thread can do alone.
DEVICE void sort_round(LOCAL Entries* entries, int count, int thread, int level, int low_bit, bool is_first) {
#pragma unroll 1
  for (int task = thread;; task += BLOCK_THREADS) {
    const int first = task + (task >> low_bit << low_bit) * (SORT_HELD - 1);
    if (first >= count) break;
    const int held_count =
        low_bit == 0 ? SORT_HELD : min((count - 1 - first) >> low_bit, (SORT_CAPACITY - 1) >> low_bit) + 1;
    Entry held[SORT_HELD];
    load_held(entries, first, low_bit, held_count, held);
    if (is_first) {
      invert_held(held, run_falls(first, count, level));
      sort_held(held);
    } else {
      merge_held(held, level - low_bit);
    }
    if (low_bit == 0) invert_held(held, run_falls(first, count, level) != run_falls(first, count, level + 1));
    store_held(entries, first, low_bit, held_count, held);
  }
}

// The whole block calls this, after a barrier. Ends with one. Loops with a barrier run at least once, here
// and in the large medians, since PoCL compiles all that follows twice where one may not. Rusticl 22.3
// crashes on such a loop that has an unroll pragma.
DEVICE void sort_entries(LOCAL Entries* entries, int count, int thread) {
  for (int i = count + thread; i < WHOLE_TASKS(count); i += BLOCK_THREADS)
    store_entry(entries, SLOT(i), ABSENT_ENTRY);
  block_barrier();
  sort_round(entries, count, thread, SORT_BITS, 0, true);
  block_barrier();
  int level = SORT_BITS + 1;
  do {
#pragma unroll
    for (int low_bit = 12 / SORT_BITS * SORT_BITS; low_bit >= 0; low_bit -= SORT_BITS) {
      if (1 << low_bit >= SORT_CAPACITY) continue;
      if (low_bit < level) sort_round(entries, count, thread, level, low_bit, false);
      block_barrier();
    }
  } while (1 << level++ < count);
}
