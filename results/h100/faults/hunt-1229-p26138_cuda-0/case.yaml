version: 1
name: "hunt/1229/p26138"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:u32 = extract.s32(x0, 0x0, 0x8)"
    - "store.u32(neg.f32(v0:u32))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [-1]}
