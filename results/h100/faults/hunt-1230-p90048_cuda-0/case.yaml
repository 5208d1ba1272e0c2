version: 1
name: "hunt/1230/p90048"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "v0:u32 = abs.s32(x0)"
    - "store.u32(add.f32(x1, v0:u32))"
  items: 1
  load: words
  group_bytes: 8
  samples:
    - {signed: true, bits: [[0, 32]], values: [-2147483648]}
    - {signed: true, bits: [[32, 32]], values: [0]}
