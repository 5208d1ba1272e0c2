version: 1
name: "hunt/1229/418"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u32(neg.s16(x0))"
  items: 1
  load: halves
  group_bytes: 8
  samples:
    - {signed: true, bits: [[32, 32]], values: [32768]}
