version: 1
name: "hunt/1229/p32123"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(max.u32(max.u32(x0, is_zero.s32(x1)), x2))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: false, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [0]}
    - {signed: false, bits: [[64, 32]], values: [0]}
