version: 1
name: "hunt/1230/p6770"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(select.u16(x0, saturate_unsigned.u16(x1), x2))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: false, bits: [[0, 32]], values: [0]}
    - {signed: false, bits: [[32, 32]], values: [0]}
    - {signed: false, bits: [[64, 32]], values: [2164018558]}
