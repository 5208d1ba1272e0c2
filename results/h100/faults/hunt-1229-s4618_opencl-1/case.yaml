version: 1
name: "hunt/1229/s4618"
device: "opencl:nvidia"
toolchain: "driver"
program:
  statements:
    - "store.u32(less_equal.u16x2(max.s16x2(x0, 0x0), 0x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [1]}
