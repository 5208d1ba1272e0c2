version: 1
name: "hunt/1229/10730"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u32(max.s32(saturate.u8(x0), 0xfe))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
