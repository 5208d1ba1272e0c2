version: 1
name: "hunt/1229/p39242"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(is_zero.s16(permute.u32(x0, x1, 0x86)))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: false, bits: [[0, 32]], values: [255]}
    - {signed: false, bits: [[32, 32]], values: [0]}
