version: 1
name: "hunt/1229/p9496"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "up(0x2, block(store.u32(add_sat.s32(v0:s32, 0x1)), v0:s32 = sub.s32(x0, 0x80000001)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
