// Build: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL
// Run:   ./reproducer
// Build with optimisation off: c++ -std=c++17 reproducer.cpp -o reproducer -lOpenCL '-DOPTIONS="-cl-opt-disable"'
// An argument gives the seconds after which it counts as a hang; 30 by default.
// It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.
//
// fault of median/u8x1/r1/33x9 on AMD EPYC, driver 2026.22.10.0.01_160000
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
typedef uchar u8;
#define KERNEL __kernel void
#if __OPENCL_C_VERSION__ >= 120
#define DEVICE static
#else
#define DEVICE
#endif
#define GLOBAL __global
#define FOR_EACH(i, j, columns, rows)  \
  const int i = (int)get_global_id(0); \
  const int j = (int)get_global_id(1); \
  if (i < (columns) && j < (rows))
typedef u8 Sample;
#define RADIUS 1
DEVICE int clamped(int x, int y, int width, int height) {
  return min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1);
}
#define AT(dx, dy) in[clamped(x + (dx), y + (dy), width, height)]
#define SIDE (2 * RADIUS + 1)
#define COUNT (SIDE * SIDE)

// Median: insertion into a private array of int, in loops that are not unrolled.
KERNEL median(GLOBAL const Sample* in, GLOBAL Sample* out, int width, int height) {
  FOR_EACH(x, y, width, height) {
    int sorted[COUNT];
    int count = 0;
#pragma unroll 1
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
#pragma unroll 1
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        const int value = AT(dx, dy);
        int place = count++;
        for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
        sorted[place] = value;
      }
    }
    out[y * width + x] = (Sample)sorted[COUNT / 2];
  }
}

)code";
#ifndef OPTIONS
#define OPTIONS ""
#endif
const char* const repro_kernel1[] = {source1, OPTIONS, "median"};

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
  open_device("intel", "AMD EPYC");
  const auto kernel1 = open_kernel(repro_kernel1);
  Buffer input = device_buffer(33065);
  Buffer out0 = device_buffer(33065);

  alarm(hang_seconds);
  memset(out0.host.data(), 0xa5, 33065);
  upload(out0);
  memset(input.host.data(), 0x33, 33065);
  put(input, {/*offset*/ 16384, /*stride*/ 33, /*size*/ 33, 9, /*channels*/ 1, /*bytes*/ 1},
      samples1);
  upload(input);
  launch(kernel1, {/*blocks*/ {2, 2, 1}, /*of*/ {32, 8, 1}, /*shared bytes*/ 0},
      {address(input, 16384), address(out0, 16384), 33, 9});
  expect_samples("image", out0, {/*offset*/ 16384, /*stride*/ 33, /*size*/ 33, 9, /*channels*/ 1, /*bytes*/ 1},
      samples2);
  expect_unchanged("input", input);
  expect_unchanged("outside out0", out0);
}

}  // namespace repro

int main(int argc, char** argv) { return repro::start(argc, argv); }

const char repro::samples1[] = R"(
ae e8 ca 82 ce 83 c6 bd 2b d5 22 1c e5 9e a0 74 0f f2 57 cd 72 06 e7 84 cd 08 4f 59 75 2f b0 e1 fe
e6 5c fd d1 cb 60 08 92 74 ea b6 85 3a 75 48 c4 25 01 fc 26 03 31 a3 52 09 48 66 fc ea 09 d3 27 53
60 01 db 5a 5d 3e 89 c3 8d 55 50 05 ef 74 09 1b d2 54 ed e5 28 bc 26 60 39 d8 d2 01 68 3d 59 94 60
49 24 b5 2c 16 78 4a 47 90 0f ac b4 35 c0 3e 59 df b8 8d 17 94 1d 3f 96 c8 3a fc e2 34 34 da 1a e2
10 9e 38 64 66 d0 81 ba 71 c6 22 df 46 71 fa eb 8c fb c0 df 08 36 24 9d 53 74 f6 9d c5 db 36 d6 58
c4 b3 7c ad 5c 0d 36 8d cd 5b 42 6b 64 4d 71 47 7a 13 19 4b 1a 70 7b 12 aa 2a c8 bf 94 a3 ad 92 e0
86 9d ba 82 b8 7c 0d a3 e4 24 97 c0 2e ff d4 e2 55 19 10 ca 11 b0 e8 25 ab 8b 47 6a 12 ee 02 74 60
1d 68 39 b7 fa d1 06 19 b0 b8 84 77 bd d5 0f 73 56 73 e6 43 46 86 75 15 32 0e 7c 4e ef 85 70 23 d3
af a7 ce 03 1f c8 cd cb 2d df 0f 50 7c 3e 0a dc 6a fd cf 8b 9a db e1 ea f4 d9 b4 cf 75 ed d7 40 f0
)";

const char repro::samples2[] = R"(
ae ca ca cb 83 c6 92 92 bd 74 85 3a 85 9e 9e 74 74 57 cd 72 31 72 84 a3 52 4f 4f 66 59 75 b0 d3 e1
ae ca ca cb 82 83 89 8d 92 74 55 50 75 75 74 48 54 57 cd 72 31 31 60 60 52 4f 59 68 59 68 59 94 60
5c 60 5c b5 5d 5d 60 89 8d 8d 85 85 75 48 59 48 59 b8 8d 8d 28 31 52 52 52 66 d2 d2 3d 59 3d 60 60
49 49 5a 5d 5d 66 81 89 8d 71 55 50 74 71 71 8c b8 c0 c0 94 36 28 3f 53 74 c8 d2 c5 68 59 59 60 60
49 7c 7c 64 64 5c 78 81 8d 71 6b 64 6b 64 71 7a 8c 8d 8d 4b 36 36 3f 7b 74 aa bf c5 a3 a3 a3 ad d6
9d 9d 9d 7c 7c 66 81 8d a3 71 6b 64 6b 71 d4 8c 7a 55 4b 1a 4b 36 70 7b 74 8b 8b 9d a3 a3 a3 74 74
86 86 9d ad ad 5c 36 8d a3 97 77 77 77 71 73 71 56 55 43 43 4b 75 75 75 2a 7c 6a 7c 94 94 85 74 92
86 9d 9d b7 b7 b8 a3 a3 b0 97 84 7c 7c 7c d4 6a 73 6a 8b 8b 8b 9a b0 ab 8b 8b 7c 75 85 85 74 70 74
a7 a7 a7 39 b7 c8 cb b0 b8 84 77 77 77 3e 3e 6a 73 cf cf 9a 8b 9a db e1 d9 b4 b4 b4 cf d7 85 d3 d3
)";
