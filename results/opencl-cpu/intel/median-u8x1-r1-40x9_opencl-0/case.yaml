version: 1
name: "median/u8x1/r1/40x9"
operation: median
size: 33x9
type: u8
channels: 1
radius: 1
opaque: false
residual: false
border: replicate
input: {file: input.npy}
device: "opencl:intel"
found_on: "opencl:0"
toolchain: "driver"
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
  local: "32,8"
  label: "insertion"
  multiple: 1x1
