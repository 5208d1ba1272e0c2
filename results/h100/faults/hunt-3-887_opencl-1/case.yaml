version: 1
name: "hunt/3/887"
device: "opencl:nvidia"
toolchain: "driver"
program:
  statements:
    - "store.u32(byte_perm.u32(x0, x1, 0x5742))"
  items: 1
  load: halves
  group_bytes: 4
  samples:
    - {signed: false, bits: [[16, 16]], values: [1]}
    - {signed: false, bits: [[0, 16]], values: [0]}
