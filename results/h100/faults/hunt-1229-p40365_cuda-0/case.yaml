version: 1
name: "hunt/1229/p40365"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:u32 = abs.s32(x0)"
    - "store.u32(round.f32(v0:u32))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-2147483648]}
