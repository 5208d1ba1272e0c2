version: 1
name: "hunt/1229/p107788"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(saturate_unsigned.s8(is_zero.s32(x0)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
