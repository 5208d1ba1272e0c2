version: 1
name: "hunt/1229/p99960"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(equal.s32(max_relu.s32(x0, 0x0), 0x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
