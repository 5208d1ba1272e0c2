version: 1
name: "hunt/1229/298"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u32(max.s32(max.s32(neg.s32(x0), x1), x2))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
    - {signed: true, bits: [[32, 32]], values: [0]}
    - {signed: true, bits: [[64, 32]], values: [0]}
