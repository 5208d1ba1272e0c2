version: 1
name: "hunt/1229/2506"
device: "opencl:nvidia"
toolchain: "driver"
program:
  statements:
    - "store.u32(saturate.s16(neg.s32(x0)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-2147483648]}
