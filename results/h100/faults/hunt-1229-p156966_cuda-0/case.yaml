version: 1
name: "hunt/1229/p156966"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = x0"
    - "up(0x2, block(v0:s32 = neg.s32(greater_equal.u32(v0:s32, 0x0)), store.u32(v0:s32)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
