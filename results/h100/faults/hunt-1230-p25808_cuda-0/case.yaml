version: 1
name: "hunt/1230/p25808"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(add_sat.s32(mad24.s32(0x8000, 0x972127bf, x0), 0x80000000))"
  items: 1
  load: words
  group_bytes: 4
  samples:
    - {signed: true, bits: [[0, 32]], values: [0]}
