version: 1
name: "hunt/1/10619"
device: "cuda"
toolchain: "nvrtc"
program:
  statements:
    - "store.u32(abs.s32(shr.s32(abs.s32(x0), 0x1f)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-2147483648]}
