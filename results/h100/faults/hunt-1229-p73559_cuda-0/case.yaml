version: 1
name: "hunt/1229/p73559"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:pred = x0"
    - "store.u32(shl_clamp.s64(v0:pred, 0x40))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [1]}
