version: 1
name: "hunt/1229/p59010"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:pred = x0"
    - "v1:pred = ballot.u32(is_zero.s32(v0:pred))"
    - "store.u32(v1:pred)"
  items: 64
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
