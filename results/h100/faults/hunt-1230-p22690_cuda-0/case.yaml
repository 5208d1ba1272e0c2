version: 1
name: "hunt/1230/p22690"
device: "cuda"
toolchain: "/opt/ptxas/13.5.37/ptxas"
program:
  ptx: true
  statements:
    - "store.u32(select_sign.s32(x0, x1, neg.s32(x2)))"
  items: 1
  load: words
  group_bytes: 12
  samples:
    - {signed: true, bits: [[0, 32]], values: [-176339874]}
    - {signed: true, bits: [[32, 32]], values: [0]}
    - {signed: true, bits: [[64, 32]], values: [-2147483648]}
