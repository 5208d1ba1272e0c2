version: 1
name: "hunt/1230/p92355"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "v0:s32 = x0"
    - "if(0x0, block(), block(v1:pred = lop3.u32(x1, x2, x3, 0x0)))"
    - "if(x4, block(v0:s32 = v1:pred), block())"
    - "store.u32(v0:s32)"
  items: 1
  load: words
  group_bytes: 20
  samples:
    - {signed: true, bits: [[0, 32]], values: [1]}
    - {signed: false, bits: [[32, 32]], values: [0]}
    - {signed: false, bits: [[64, 32]], values: [0]}
    - {signed: false, bits: [[96, 32]], values: [0]}
    - {signed: false, bits: [[128, 32]], values: [1]}
