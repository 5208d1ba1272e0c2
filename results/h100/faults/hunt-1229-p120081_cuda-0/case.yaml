version: 1
name: "hunt/1229/p120081"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = ballot.u32(equal.s32(is_zero.s32(x0), 0x1))"
    - "store.u32(v0:s32)"
  items: 64
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
