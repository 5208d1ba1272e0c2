version: 1
name: "hunt/1229/p228145"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = neg.s32(x0)"
    - "up(0x2, block(v0:s32 = max.s32(x1, v0:s32)))"
    - "store.u32(v0:s32)"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
    - {signed: true, bits: [[32, 32]], values: [0]}
