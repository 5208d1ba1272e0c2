version: 1
name: "hunt/1/72"
device: "opencl:rusticl"
toolchain: "driver"
program:
  statements:
    - "store.u32(abs.s32(x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-1]}
