version: 1
name: "hunt/1229/p197145"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = ballot.u32(less.s32(mask.s32(x0), 0x0))"
    - "store.u32(v0:s32)"
  items: 64
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
