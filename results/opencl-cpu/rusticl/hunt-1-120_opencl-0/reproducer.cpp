// Build: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL
// Run:   ./reproducer
// Build with optimisation off: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL '-DOPTIONS="-cl-opt-disable"'
// An argument gives the seconds after which it counts as a hang; 30 by default.
// It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.
//
// x0, with u32 x0 loaded as struct
// Found by pixparity as a fault in hunt/1/120, on llvmpipe (LLVM 15.0.6, 256 bits), built by OpenCL 3.0.
// Verdict: fails at every level of opencl:0 (OpenCL 3.0): the program is defined, so likely the compiler; try it on another.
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

static void k0(__global const u8* restrict in, __global u8* restrict out, int count) {
  const int i = get_global_id(0);
  if (i >= count) return;
  __global const u8* p = in + i * 12;
  struct __attribute__((aligned(4))) Group { u8 bytes[12]; };
  const struct Group g = ((__global const struct Group*)p)[0];
  const u32 x0 = (u32)((u32)g.bytes[7] << 24 | (u32)g.bytes[6] << 16 | (u32)g.bytes[5] << 8 | g.bytes[4]);
  ((__global u32*)out)[i] = x0;
}

__kernel void dispatch(__global const u8* restrict in, __global u8* restrict out, int count, int number) {
  switch (number) {
    case 0: k0(in, out, count); break;
  }
}

)code";
#ifndef OPTIONS
#define OPTIONS ""
#endif
const char* const repro_kernel1[] = {source1, OPTIONS, "dispatch"};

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

extern const char samples1[];
extern const char samples2[];

void run() {
  open_device("rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)");
  const auto kernel1 = open_kernel(repro_kernel1);
  Buffer input = device_buffer(2048);
  Buffer out0 = device_buffer(1024);

  alarm(hang_seconds);
  memset(out0.host.data(), 0xcd, 1024);
  upload(out0);
  memset(input.host.data(), 0x00, 2048);
  put(input, {/*offset*/ 0, /*stride*/ 2048, /*size*/ 2048, 1, /*channels*/ 1, /*bytes*/ 1},
      samples1);
  upload(input);
  launch(kernel1, {/*blocks*/ {2, 1, 1}, /*of*/ {64, 1, 1}, /*shared bytes*/ 0},
      {address(input, 0), address(out0, 0), 125, 0});
  expect_samples("out", out0, {/*offset*/ 0, /*stride*/ 500, /*size*/ 125, 1, /*channels*/ 1, /*bytes*/ 4},
      samples2);
  expect_unchanged("input", input);
  expect_unchanged("outside out0", out0);
}

}  // namespace repro

int main(int argc, char** argv) { return repro::start(argc, argv); }

const char repro::samples1[] = R"(
6a fa 07 b8 fe ff 00 00 d4 d1 09 97 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 37 56 2b b8 00 80 ff ff 85
03 b9 b8 81 71 71 58 93 c5 02 7e f5 8a 92 c3 6a fa 07 b8 fe ff 00 00 d4 d1 09 97 9a ea 78 8e 20 00
00 00 4a 6b 3e d7 93 4b 51 de 68 00 00 00 94 f2 87 34 91 a0 25 6c 7f 00 00 00 5d c4 b0 51 84 3a 1f
67 01 01 00 00 f1 31 81 f9 86 ae 08 1f f0 00 00 00 03 7f f3 e3 93 40 b1 0d 99 10 13 ec 56 d5 a7 c0
9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 9c 8e df 75 13 00 00 00 ef 7a c3 c6 a3 cd 62 68 63 9f 6b 8a 67
50 d7 9e 2c 03 fc e2 48 5a 1a b0 36 ce 9e ae 9d 32 46 5c 06 00 00 00 93 88 48 b5 aa 34 ed bd 81 ff
ff ff 12 0b a9 0a 4e 78 41 65 1d ab 51 9e 97 2e 88 99 4b c9 0c d8 65 d3 50 ff eb bc 07 e7 99 ae d2
8f 2b 00 00 00 5c fc 30 e5 91 a0 25 6c 7f 00 00 00 5d c4 b0 51 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac
aa 34 ed bd 81 ff ff ff 12 0b a9 0a 9d fe 65 e7 07 00 00 00 38 38 8c b7 1e b6 29 21 01 00 00 80 dc
98 71 2f 9e 6a 89 15 00 00 00 00 b8 68 ac ae 9e 6a 89 15 00 00 00 00 b8 68 ac ae 14 6a 97 80 c7 9c
69 52 f0 84 eb b2 9e 6a 89 15 00 00 00 00 b8 68 ac ae 06 f2 00 dc de 21 2f 38 7e 09 2c 5c aa 68 ce
32 80 ff ff ff 6d 5b 64 09 db 9f 0d 94 97 f2 94 57 70 84 59 9f cc 77 20 fb 65 79 f7 f0 06 04 d6 b6
9f 44 a1 66 b3 99 7d b7 12 6c 82 3e d0 61 9c 87 00 fe ff ff 8f 36 8c 1a 1b 4d 77 a5 5c 9b b1 ba a1
6a dd 22 91 6c 44 f8 80 00 00 00 02 74 f4 52 04 4a 07 fe 01 80 00 00 8f 7d e4 a5 9e 6a 89 15 00 00
00 00 b8 68 ac ae 50 17 05 52 a5 62 c1 33 3c 3e 7d b2 a4 69 ab 23 c0 ff ff ff 92 61 88 5b 05 b2 4f
b8 02 00 fe ff 35 35 69 d8 ee 79 37 d5 29 6a 3a 36 10 20 1d c9 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac
9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 9e 6a 89 15 00 00 00 00 b8 68 ac ae 1c 62 66 4c ee a2 03 03 77
de ef 3e 04 b2 c8 e6 ff 7f 00 00 46 1c 5b a2 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 85 99 39 ed ff ff
bf ff 9b 53 d7 b0 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 99 de 50 be 2f 00 00 00 ef bc 43 ea b5 d0 0a
2a 83 cc a9 6d 3f 13 1b 9d 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 24 e9 e1 42 61 53 af 25 5b ea 1a 41
1e 52 ca 7d fe ff ff 7f ee 87 a3 2b 88 84 09 44 79 e6 15 37 88 98 37 d5 ba 79 15 d0 f7 f8 9f 6e 3a
d2 2a a1 4e 1f 87 b2 a7 e5 b7 13 5a 4e 8b 31 9e 36 a9 a1 01 00 00 00 5c 18 f1 af 57 5a 7f e2 80 27
68 b5 16 a3 60 d4 96 f7 7e 4f 51 00 00 00 cb 20 5e 16 c4 19 92 b2 ff df ff ff 86 9e 6b 6f 53 44 42
ef f7 21 83 78 3e 9f ab 28 91 a0 25 6c 7f 00 00 00 5d c4 b0 51 85 d6 c1 c4 fe 00 00 00 03 20 b3 f5
98 da ed 79 34 00 00 00 26 2d 99 f1 9e 6a 89 15 00 00 00 00 b8 68 ac ae 04 4a 07 fe 01 80 00 00 8f
7d e4 a5 ed 43 eb 9a ff c8 7c 5a 0a ca c5 b9 1e b6 29 21 01 00 00 80 dc 98 71 2f 91 d4 06 e1 7e 00
00 00 b9 14 6b 50 dc 7c e8 a7 ff ff ff fd 51 96 e6 ca 9e 36 a9 a1 01 00 00 00 5c 18 f1 af 15 c2 7f
15 86 74 7f 0c 32 9b 0a 32 85 a2 e0 50 ff 00 00 00 a7 d0 f8 f6 98 73 2c 91 36 00 00 00 6f 8d 23 f3
9d 02 c8 2c 02 00 00 00 01 c8 35 b0 1d 82 48 ac 02 00 00 80 81 48 b5 30 37 ee 6a cf 02 80 ff ff ce
63 42 ba 6e ea 8e 97 c1 50 7a 7d 96 c5 cd de 9e 6a 89 15 00 00 00 00 b8 68 ac ae b7 99 f3 c2 ff fe
ff ff 7f 9f d8 62 1a c3 19 b7 8c 92 9c 1e ce ab 2a 8f 9d 9a 07 44 04 00 00 00 4a 28 be b3 6a fa 07
b8 fe ff 00 00 d4 d1 09 97 9f 76 01 cb 4b cb 5f 4d 17 11 dd b8 dd 6c 4f 8f 7c be c2 de e6 97 8a f5
96 93 1f ab 4e 00 00 00 dd 0f 90 12 85 a6 43 95 fa 00 00 00 70 60 a1 f0 1e 52 ca 7d fe ff ff 7f ee
87 a3 2b 02 ec aa e0 cb 39 ef 06 a7 25 91 15 51 dc f9 ac fe 3f 00 00 88 3a 1d 26 1e 1e ea 09 ff ff
ff 7f 93 38 e8 2c 1d 82 48 ac 02 00 00 80 81 48 b5 30 9e 6a 89 15 00 00 00 00 b8 68 ac ae 8a 31 7c
eb cb 00 00 00 39 0b 0a b3 9d 32 46 5c 06 00 00 00 93 88 48 b5 9e 36 a9 a1 01 00 00 00 5c 18 f1 af
6a 5e 65 5b 01 00 01 00 c2 e1 d7 9b 9c f6 a0 5d 11 00 00 00 a5 19 3a c3 8a 35 df 31 c6 00 00 00 02
9b b4 ad 33 fe 56 f6 72 95 33 14 41 bc e8 1c 1e 52 ca 7d fe ff ff 7f ee 87 a3 2b f2 4f 43 bc b3 8d
4b c7 47 f4 db c2 6a c6 26 44 ff ff 00 00 79 81 4e 98 9e 06 2b 72 fd ff ff ff ca 57 df aa 2f 9a 3b
34 57 3d 46 59 17 af d2 08 04 7e e7 72 00 80 00 00 eb cc 9f a3 9e 06 2b 72 fd ff ff ff ca 57 df aa
9e 36 a9 a1 01 00 00 00 5c 18 f1 af aa 9c ae a6 7f ff ff ff c9 ab 20 07 8e 20 14 e5 9f 00 00 00 f0
c7 42 7a 28 3d b6 a1 01 49 13 ef 4c 7e bf 45 4d 0f 1c 36 1c 9e 19 2b 0d 01 63 f7 9e 6a 89 15 00 00
00 00 b8 68 ac ae 1e 1e ea 09 ff ff ff 7f 93 38 e8 2c 9e 9e 6a 89 ff ff ff ff 13 b8 68 ac 9e 36 a9
a1 01 00 00 00 5c 18 f1 af 6a c6 26 44 ff ff 00 00 79 81 4e 98 23 40 76 b8 8f f8 8e a0 8c 37 b8 82
86 12 67 c3 f3 00 00 00 f0 8f c1 e7 9e d2 4a fd fe ff ff ff 6e 07 23 ab 9e 9e 6a 89 ff ff ff ff 13
b8 68 ac 97 37 86 92 41 00 00 00 81 1e 15 01 00*548
)";

const char repro::samples2[] = R"(
0000fffe ffffffff ffff8000 7e02c593 0000fffe 00000020 00000068 0000007f 00000101 000000f0 ec131099
ffffffff 00000013 8a6b9f63 b01a5a48 00000006 ffffff81 9e51ab1d ff50d365 0000002b 0000007f ffffffff
ffffff81 00000007 80000001 00000000 00000000 52699cc7 00000000 382f21de ffffff80 5794f297 f0f77965
b77d99b3 fffffe00 bab19b5c 00000080 00008001 00000000 33c162a5 ffffffc0 fffe0002 363a6a29 ffffffff
ffffffff 00000000 0303a2ee 00007fff ffffffff ffbfffff ffffffff 0000002f 6da9cc83 ffffffff 25af5361
7ffffffe 3715e679 6e9ff8f7 13b7e5a7 00000001 b5682780 00000051 ffffdfff 788321f7 0000007f 000000fe
00000034 00000000 00008001 5a7cc8ff 80000001 0000007e fdffffff 00000001 0c7f7486 000000ff 00000036
00000002 80000002 ffff8002 7d7a50c1 00000000 fffffeff 1e9c928c 00000004 0000fffe 4d5fcb4b dec2be7c
0000004e 000000fa 7ffffffe 06ef39cb 00003ffe 7fffffff 80000002 00000000 000000cb 00000006 00000001
00010001 00000011 000000c6 14339572 7ffffffe c74b8db3 0000ffff fffffffd 59463d57 00008000 fffffffd
00000001 ffffff7f 0000009f ef134901 2b199e1c 00000000 7fffffff ffffffff 00000001 0000ffff a08ef88f
000000f3 fffffffe ffffffff 00000041
)";
