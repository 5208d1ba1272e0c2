version: 1
name: "hunt/1229/p232583"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = x0"
    - "up(0x5, block(v0:s32 = mad_hi.s32(x1, x2, v0:s32), store.u32(v0:s32)))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
    - {signed: true, bits: [[64, 32]], values: [-1]}
