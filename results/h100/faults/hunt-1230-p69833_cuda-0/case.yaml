version: 1
name: "hunt/1230/p69833"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(saturate_unsigned.s8(is_zero.s32(x0)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
