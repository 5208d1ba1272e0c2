version: 1
name: "hunt/2/4279"
device: "opencl:nvidia"
toolchain: "driver"
program:
  statements:
    - "store.u32(sub_sat.u32(mul_hi.s32(x0, x1), x2))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: true, bits: [[32, 32]], values: [1]}
    - {signed: true, bits: [[64, 32]], values: [-1]}
    - {signed: false, bits: [[0, 32]], values: [0]}
