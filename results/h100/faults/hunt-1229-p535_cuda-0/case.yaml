version: 1
name: "hunt/1229/p535"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(insert.u32(x0, x1, 0x1, 0x21))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: false, bits: [[0, 32]], values: [2]}
    - {signed: false, bits: [[32, 32]], values: [0]}
