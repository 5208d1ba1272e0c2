version: 1
name: "hunt/1229/p433"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(select_sign.s32(x0, x1, 0x7ffffffe))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
