version: 1
name: "hunt/1229/p175385"
device: "cuda"
toolchain: "nvcc"
program:
  ptx: true
  statements:
    - "v0:s32 = mad_hi_sat.s32(x0, x0, x1)"
    - "guard(x2, block(v0:s32 = mad_wide.s32(x0, x0, x3)))"
    - "store.u32(v0:s32)"
  items: 1
  load: words
  group_bytes: 24
  samples:
    - {signed: false, bits: [[0, 64]], values: [17987736564649920]}
    - {signed: true, bits: [[64, 32]], values: [1853783312]}
    - {signed: true, bits: [[96, 32]], values: [0]}
    - {signed: false, bits: [[128, 32]], values: [1407348904]}
