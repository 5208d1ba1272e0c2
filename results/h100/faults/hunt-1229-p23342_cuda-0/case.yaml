version: 1
name: "hunt/1229/p23342"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(select.s32(less.s16(x0, x0), x1, convert.s16(x1)))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [-2097152]}
