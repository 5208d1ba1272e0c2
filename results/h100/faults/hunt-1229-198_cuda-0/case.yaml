version: 1
name: "hunt/1229/198"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u16(neg.u16x2(x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [0]}
