version: 1
name: "hunt/1229/p5490"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(add_sat.s32(0x1, add.s32(x0, 0x1)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [2147483647]}
