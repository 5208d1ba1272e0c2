version: 1
name: "hunt/1230/p5499"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(shl_clamp.s16(x0, 0x10000))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
