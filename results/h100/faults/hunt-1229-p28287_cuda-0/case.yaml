version: 1
name: "hunt/1229/p28287"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(and.s32(lop3.u32(x0, x0, x1, 0x18), x0))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
    - {signed: false, bits: [[32, 32]], values: [0]}
