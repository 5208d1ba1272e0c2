version: 1
name: "hunt/1230/s537"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  statements:
    - "store.u32(dot_lo.s32(add.s32(x0, x0), x0, x1))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
    - {signed: true, bits: [[32, 32]], values: [0]}
