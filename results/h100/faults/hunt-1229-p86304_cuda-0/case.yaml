version: 1
name: "hunt/1229/p86304"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "up(0x2, block(v0:s32 = select_sign.s32(0x1, x0, neg.s32(v0:s32))))"
    - "store.u32(v0:s32)"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
