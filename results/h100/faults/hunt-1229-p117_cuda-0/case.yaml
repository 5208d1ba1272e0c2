version: 1
name: "hunt/1229/p117"
device: "cuda"
toolchain: "jit"
program:
  ptx: true
  statements:
    - "store.u32(add_sat.u32(x0, x1))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: false, bits: [[0, 32]], values: [1]}
    - {signed: false, bits: [[32, 32]], values: [4294967295]}
