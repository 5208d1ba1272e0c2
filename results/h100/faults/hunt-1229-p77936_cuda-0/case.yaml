version: 1
name: "hunt/1229/p77936"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = 0xe32ce1e1"
    - "up(0x0, block(v0:s32 = x0))"
    - "store.u32(neg.s32(saturate_unsigned.s32(v0:s32)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
