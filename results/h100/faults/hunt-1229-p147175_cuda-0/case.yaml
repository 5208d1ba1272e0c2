version: 1
name: "hunt/1229/p147175"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "store.u32(rem.s32(abs.s32(x0), 0x80001))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-2147483648]}
