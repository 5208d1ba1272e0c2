version: 1
name: "hunt/1230/p5072"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(high.u32(x0))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 16]], values: [1]}
