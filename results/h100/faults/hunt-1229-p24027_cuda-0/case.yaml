version: 1
name: "hunt/1229/p24027"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(sub_sat.s32(x0, add.s32(x0, x1)))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [2147483646]}
    - {signed: true, bits: [[32, 32]], values: [3]}
