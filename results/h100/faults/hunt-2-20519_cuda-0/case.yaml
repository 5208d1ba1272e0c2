version: 1
name: "hunt/2/20519"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u16(neg.s8(x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-128]}
