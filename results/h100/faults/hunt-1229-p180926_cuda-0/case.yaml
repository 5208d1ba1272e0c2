version: 1
name: "hunt/1229/p180926"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "if(thread, block(), block(store.u32(sub.u8x4(x0, thread))))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [0]}
