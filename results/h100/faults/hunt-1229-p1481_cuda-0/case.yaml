version: 1
name: "hunt/1229/p1481"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(equal.s32(max_relu.s32(x0, x1), x1))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
