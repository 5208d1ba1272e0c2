version: 1
name: "sobel/u8x1/max/272x136/low-contrast"
operation: sobel
size: 2x1
type: u8
channels: 1
mode: max
border: replicate
input: {file: input.npy}
device: "opencl:nvidia"
found_on: "opencl:1"
toolchain: "driver"
block: 1x1
memory: device
fill: 0xa5
placement:
  input: {offset: 0, align: 1, extra: 0}
  output: {offset: 0, align: 1, extra: 0}
  guard: 16384
  threads: 0
kernel:
  file: "kernel.cl"
  entry: "sobel"
  args: "in,out,width,height"
  global: "width,height"
  local: "32,8"
  label: "max-negate"
  multiple: 1x1
