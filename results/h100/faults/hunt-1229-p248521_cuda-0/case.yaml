version: 1
name: "hunt/1229/p248521"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "if(not_equal.s32(thread, 0x1), block(), block(v0:s32 = high.u32(thread)))"
    - "store.u32(v0:s32)"
  items: 2
  load: words
  group_bytes: 4
  samples: []
