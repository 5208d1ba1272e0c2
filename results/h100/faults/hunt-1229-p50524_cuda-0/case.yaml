version: 1
name: "hunt/1229/p50524"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "up(0x2, block(v1:s32 = equal.s32(v0:s32, 0x1), v0:s32 = mask.s32(less.s32(x0, x1))))"
    - "store.u32(v1:s32)"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
