version: 1
name: "hunt/1229/p497"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(high.u32(x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 16]], values: [1]}
