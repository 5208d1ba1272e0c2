version: 1
name: "hunt/1229/2967"
device: "opencl:nvidia"
toolchain: "driver"
program:
  statements:
    - "store.u32(abs.s8x4(neg.u8x4(x0)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 16]], values: [204]}
