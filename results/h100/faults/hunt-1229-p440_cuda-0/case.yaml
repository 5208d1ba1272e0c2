version: 1
name: "hunt/1229/p440"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u64(shl.s64(x0, 0x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [2147483648]}
