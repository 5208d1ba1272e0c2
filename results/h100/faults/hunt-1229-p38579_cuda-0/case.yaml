version: 1
name: "hunt/1229/p38579"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u8(permute.u32(x0, x1, 0xdb))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: false, bits: [[0, 32]], values: [4278190080]}
    - {signed: false, bits: [[32, 32]], values: [0]}
