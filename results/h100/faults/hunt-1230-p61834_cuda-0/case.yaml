version: 1
name: "hunt/1230/p61834"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(saturate_unsigned.s32(sub.u32(0x0, x0)))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: false, bits: [[0, 32]], values: [1]}
