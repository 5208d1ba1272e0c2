version: 1
name: "hunt/1229/p60708"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u64(sub.s64(mul_hi.u32(x0, x1), x2))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: false, bits: [[0, 32]], values: [0]}
    - {signed: false, bits: [[32, 32]], values: [0]}
    - {signed: false, bits: [[64, 32]], values: [0]}
