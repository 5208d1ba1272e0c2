version: 1
name: "hunt/1229/p9031"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:f32 = mask.u32(less.s32(x0, x1))"
    - "store.u32(v0:f32)"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
    - {signed: true, bits: [[32, 32]], values: [1]}
