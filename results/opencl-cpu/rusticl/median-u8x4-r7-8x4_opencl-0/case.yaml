version: 1
name: "median/u8x4/r7/8x4"
operation: median
size: 8x4
type: u8
channels: 4
radius: 7
opaque: false
residual: false
border: replicate
input: {file: input.npy}
device: "opencl:rusticl"
found_on: "opencl:0"
toolchain: "driver"
block: 8x1
memory: device
fill: 0xa5
placement:
  input: {offset: 0, align: 1, extra: 0}
  output: {offset: 0, align: 1, extra: 0}
  guard: 16384
  threads: 0
  fence: none
kernel:
  file: "kernel.cl"
  entry: "median"
  args: "in,out,width,height"
  global: "width,height"
  label: "long_loops.cl:median"
conventions:
  ignore-channel: "3"
