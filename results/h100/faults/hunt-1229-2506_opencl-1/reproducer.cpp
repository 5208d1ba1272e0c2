// Build: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL
// Run:   ./reproducer
// Build with optimisation off: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL '-DOPTIONS="-cl-opt-disable"'
// An argument gives the seconds after which it counts as a hang; 30 by default.
// It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.
//
// (u32)convert_short_sat((s32)(-(u32)x0)), with s32 x0
// Item 0 gives 0x7fff in place of 0xffff8000; there x0 = -2147483648.
// Found by pixparity as a mismatch in hunt/1229/2506, on NVIDIA H100 80GB HBM3, built by OpenCL 3.0 CUDA 13.0.100.
// Verdict: wrong from ptxas -O1 up in ptxas 12.4.131 to 13.5.37; wrong when optimised in NVIDIA's OpenCL; right with -O0 and -cl-opt-disable, and in NVRTC 13.0.88, the driver's JIT and nvcc 13.0.88: likely the assembler. It is in ptxas 12.4.131, the oldest tried, and is not mended in 13.5.37, the newest.
// The kernel comes first, and the data and the launch are in run(), near the end.

#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <string>
#include <type_traits>
#include <vector>
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

const char source1[] = R"code(
#pragma OPENCL FP_CONTRACT OFF
typedef char s8;
typedef uchar u8;
typedef short s16;
typedef ushort u16;
typedef int s32;
typedef uint u32;
typedef long s64;
typedef ulong u64;
typedef float f32;
typedef bool pred;

__kernel void k0(__global const u8* restrict in, __global u8* restrict out, int count) {
  const int i = get_global_id(0);
  if (i >= count) return;
  __global const u8* p = in + i * 4;
  const s32 x0 = (s32)((__global const u32*)p)[0];
  ((__global u32*)out)[i] = (u32)convert_short_sat((s32)(-(u32)x0));
}


)code";
#ifndef OPTIONS
#define OPTIONS ""
#endif
const char* const repro_kernel1[] = {source1, OPTIONS, "k0"};

// ---- The harness

namespace repro {

// The exit statuses.
enum { gone = 0, still_there = 1, cannot_run = 2 };

struct Grid {
  size_t blocks[3], block[3], shared_bytes, offset[3];  // With a block of 0, the driver chooses.
};

struct Argument {
  // An integer is widened, so that a parameter of any width can take its low bytes.
  template <class Value>
  Argument(Value value) : size(sizeof(value)) {
    const typename std::conditional<std::is_integral<Value>::value, int64_t, Value>::type wide = value;
    bytes.assign((const char*)&wide, sizeof(wide));
  }
  size_t size;
  std::string bytes;  // None for OpenCL's local memory.
};

struct Buffer {
  uint64_t handle;
  std::vector<uint8_t> host;  // What is uploaded, and later what the buffer should hold.
  std::function<void(const uint8_t*)> write;
  std::function<void(uint8_t*)> read;
};

// Where samples lie in a buffer.
struct Rows {
  size_t offset, stride, width, height, channels, sample_bytes;
  size_t position(size_t y, size_t sample) const { return offset + y * stride + sample * sample_bytes; }
};

void upload(Buffer& buffer) { buffer.write(buffer.host.data()); }

std::vector<uint8_t> download(Buffer& buffer) {
  std::vector<uint8_t> bytes(buffer.host.size());
  buffer.read(bytes.data());
  return bytes;
}

// `text` has hexadecimal samples. "7f*20" stands for twenty of them, and "43^20" for twenty that each repeat
// the one 0x43 samples before it.
void put(Buffer& buffer, Rows rows, const char* text) {
  const size_t row_samples = rows.width * rows.channels;
  const auto at = [&](size_t i) { return &buffer.host[rows.position(i / row_samples, i % row_samples)]; };
  for (size_t i = 0; i < row_samples * rows.height;) {
    char* end;
    const uint32_t value = strtoul(text, &end, 16);
    const char mark = *end;
    for (long count = mark == '*' || mark == '^' ? strtol(end + 1, &end, 10) : 1; count > 0; --count, ++i)
      memcpy(at(i), mark == '^' ? at(i - value) : (const void*)&value, rows.sample_bytes);
    text = end;
  }
}

size_t errors = 0;

void compare_bytes(const char* what, const Buffer& buffer, const std::vector<uint8_t>& actual, size_t begin,
                   size_t end) {
  for (size_t i = begin; i < end; ++i) {
    if (actual[i] != buffer.host[i] && ++errors <= 10)
      printf("%s: byte %zu of the buffer changed from 0x%x to 0x%x\n", what, i, buffer.host[i], actual[i]);
  }
}

void expect_unchanged(const char* name, Buffer& buffer) {
  compare_bytes(name, buffer, download(buffer), 0, buffer.host.size());
}

// Leaves what it found in `host`, so that expect_unchanged then sees only the bytes outside the samples.
void expect_samples(const char* name, Buffer& buffer, Rows rows, const char* expected) {
  put(buffer, rows, expected);
  const std::vector<uint8_t> actual = download(buffer);
  for (size_t y = 0; y < rows.height; ++y) {
    for (size_t i = 0; i < rows.width * rows.channels; ++i) {
      const size_t position = rows.position(y, i);
      uint32_t wanted = 0, got = 0;
      memcpy(&wanted, &buffer.host[position], rows.sample_bytes);
      memcpy(&got, &actual[position], rows.sample_bytes);
      memcpy(&buffer.host[position], &got, rows.sample_bytes);
      if (got != wanted && ++errors <= 10) {
        printf("%s at x=%zu y=%zu channel %zu: expected 0x%x, got 0x%x\n", name, i / rows.channels, y,
               i % rows.channels, wanted, got);
      }
    }
  }
}

void on_signal(int number) {
  const char* text = number == SIGALRM ? "FAIL: the run hangs\n" : "FAIL: the run crashed\n";
  const ssize_t written = write(STDOUT_FILENO, text, strlen(text));
  (void)written;
  _exit(still_there);
}

void catch_signals() {
  static char spare[1 << 16];  // For when the stack has overflowed.
  stack_t stack = {};
  stack.ss_sp = spare;
  stack.ss_size = sizeof(spare);
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM})
    sigaction(number, &action, nullptr);
}

unsigned hang_seconds = 30;

void run();

int start(int argc, char** argv) {
  if (argc > 1) hang_seconds = strtoul(argv[1], nullptr, 10);
  setvbuf(stdout, nullptr, _IOLBF, 0);
  catch_signals();
  run();
  alarm(0);
  if (errors != 0) printf("FAIL: %zu wrong samples or changed bytes\n", errors);
  if (errors == 0) printf("PASS\n");
  return errors != 0 ? still_there : gone;
}

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_int error;

void require(cl_int code, const char* call, int status = cannot_run) {
  if (code == CL_SUCCESS) return;
  printf("%s: %s gave error %d\n", status == still_there ? "FAIL" : "cannot run", call, code);
  exit(status);
}

// Takes the device of that name, or else another, from a platform whose name has this beginning.
void open_device(const char* platform_name, const char* device_name) {
  if (strcmp(platform_name, "pocl") == 0) platform_name = "Portable Computing";
  cl_platform_id platforms[64];
  cl_device_id devices[64];
  cl_uint platform_count = 0;
  char name[1024] = "";
  require(clGetPlatformIDs(64, platforms, &platform_count), "clGetPlatformIDs");
  for (cl_uint p = 0; p < platform_count && p < 64; ++p) {
    cl_uint count = 0;
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof(name), name, nullptr);
    if (strncasecmp(name, platform_name, strlen(platform_name)) != 0) continue;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 64; ++d) {
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof(name), name, nullptr);
      if (!device || strstr(name, device_name)) device = devices[d];
    }
  }
  if (!device) {
    printf("cannot run: no OpenCL platform named '%s...' has a device\n", platform_name);
    exit(cannot_run);
  }
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, nullptr);
  printf("running on %s\n", name);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
  require(error, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &error);
  require(error, "clCreateCommandQueue");
}

cl_kernel open_kernel(const char* const (&given)[3]) {
  const char *source = given[0], *options = given[1], *entry = given[2];
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &error);
  require(error, "clCreateProgramWithSource");
  error = clBuildProgram(program, 1, &device, options, nullptr, nullptr);
  if (error != CL_SUCCESS) {
    std::vector<char> log(1 << 20);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(), nullptr);
    puts(log.data());
  }
  require(error, "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, entry, &error);
  require(error, "clCreateKernel");
  return kernel;
}

Buffer device_buffer(size_t size, void* host = nullptr) {
  cl_mem memory =
      clCreateBuffer(context, CL_MEM_READ_WRITE | (host ? CL_MEM_USE_HOST_PTR : 0), size, host, &error);
  require(error, "clCreateBuffer");
  return {(uint64_t)memory, std::vector<uint8_t>(size),
          [=](const uint8_t* from) {
            require(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, size, from, 0, nullptr, nullptr),
                    "a write");
          },
          [=](uint8_t* to) {
            require(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, to, 0, nullptr, nullptr), "a read",
                    still_there);
          }};
}

// With an offset, a sub-buffer that runs to the end.
cl_mem address(const Buffer& buffer, size_t offset) {
  if (offset == 0) return (cl_mem)buffer.handle;
  const cl_buffer_region region = {offset, buffer.host.size() - offset};
  cl_mem part = clCreateSubBuffer((cl_mem)buffer.handle, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                  &region, &error);
  require(error, "clCreateSubBuffer");
  return part;
}

void launch(cl_kernel kernel, Grid grid, std::vector<Argument> arguments) {
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    const std::string& bytes = arguments[i].bytes;
    require(clSetKernelArg(kernel, i, arguments[i].size, bytes.empty() ? nullptr : bytes.data()),
            "clSetKernelArg", still_there);
  }
  size_t global[3];
  for (int i = 0; i < 3; ++i) global[i] = grid.blocks[i] * (grid.block[0] ? grid.block[i] : 1);
  require(clEnqueueNDRangeKernel(queue, kernel, 3, grid.offset, global, grid.block[0] ? grid.block : nullptr,
                                 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel", still_there);
  require(clFinish(queue), "clFinish", still_there);
}

void run() {
  open_device("nvidia", "NVIDIA H100 80GB HBM3");
  const auto kernel1 = open_kernel(repro_kernel1);
  Buffer input = device_buffer(1024);
  Buffer out0 = device_buffer(1024);

  alarm(hang_seconds);
  memset(out0.host.data(), 0xcd, 1024);
  upload(out0);
  memset(input.host.data(), 0x00, 1024);
  put(input, {/*offset*/ 0, /*stride*/ 1024, /*size*/ 1024, 1, /*channels*/ 1, /*bytes*/ 1},
      "00 00 00 80 00*1020");
  upload(input);
  launch(kernel1, {/*blocks*/ {1, 1, 1}, /*of*/ {64, 1, 1}, /*shared bytes*/ 0},
      {address(input, 0), address(out0, 0), 1});
  expect_samples("out", out0, {/*offset*/ 0, /*stride*/ 4, /*size*/ 1, 1, /*channels*/ 1, /*bytes*/ 4},
      "ffff8000");
  expect_unchanged("input", input);
  expect_unchanged("outside out0", out0);
}

}  // namespace repro

int main(int argc, char** argv) { return repro::start(argc, argv); }
