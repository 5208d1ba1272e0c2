version: 1
name: "hunt/1229/p110472"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(shl_clamp.s64(less.s32(x0, x1), 0x41))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
