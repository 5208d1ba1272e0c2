// Build: nvcc -std=c++17 -arch=sm_90 -Xptxas -O3 -Xcompiler -ffunction-sections -Xlinker --gc-sections reproducer.cu -o reproducer
// Run:   ./reproducer [SECONDS after which it counts as a hang; 30 by default]
// It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.
//
// mismatch of sobel/u8x1/max/2x1 on NVIDIA H100 80GB HBM3 (sm_90), driver 580.178.04 (CUDA 13.0)
// The kernel comes first, and the data and the launch are in run(), near the end.

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <functional>
#include <string>
#include <vector>

#define main users_main
typedef unsigned char u8;
#define KERNEL extern "C" __global__ void
#define DEVICE static __device__ inline
#define GLOBAL
#define FOR_EACH(i, j, columns, rows)                  \
  const int i = blockIdx.x * blockDim.x + threadIdx.x; \
  const int j = blockIdx.y * blockDim.y + threadIdx.y; \
  if (i < (columns) && j < (rows))
DEVICE int clamped(int x, int y, int width, int height) {
  return min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1);
}
#define AT(dx, dy) in[clamped(x + (dx), y + (dy), width, height)]
#define GX(P) ((P(1, -1) - P(-1, -1)) + 2 * (P(1, 0) - P(-1, 0)) + (P(1, 1) - P(-1, 1)))
#define GY(P) ((P(-1, 1) - P(-1, -1)) + 2 * (P(0, 1) - P(0, -1)) + (P(1, 1) - P(1, -1)))

// Sobel, max: the larger of a gradient and its negation in place of abs.
KERNEL sobel(GLOBAL const u8* in, GLOBAL u8* out, int width, int height) {
  FOR_EACH(x, y, width, height) {
    const int gx = GX(AT), gy = GY(AT);
    out[y * width + x] = (u8)min(max(max(gx, -gx), max(gy, -gy)), 255);
  }
}

#undef main
static const void* repro_kernel1() { return (const void*)sobel; }

// ---- The harness

namespace repro {

// The exit statuses.
enum { gone = 0, still_there = 1, cannot_run = 2 };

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

// `text` has hexadecimal samples, where "7f*20" stands for twenty of them.
void put(Buffer& buffer, Rows rows, const char* text) {
  uint32_t value = 0;
  long repeats = 0;
  for (size_t y = 0; y < rows.height; ++y) {
    for (size_t i = 0; i < rows.width * rows.channels; ++i, --repeats) {
      if (repeats == 0) {
        char* end;
        value = strtoul(text, &end, 16);
        repeats = *end == '*' ? strtol(end + 1, &end, 10) : 1;
        text = end;
      }
      memcpy(&buffer.host[rows.position(y, i)], &value, rows.sample_bytes);
    }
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

void expect_samples(const char* name, Buffer& buffer, Rows rows, const char* expected) {
  put(buffer, rows, expected);
  std::vector<uint8_t> actual = download(buffer);
  for (size_t y = 0; y < rows.height; ++y) {
    for (size_t i = 0; i < rows.width * rows.channels; ++i) {
      const size_t position = rows.position(y, i);
      uint32_t wanted = 0, got = 0;
      memcpy(&wanted, &buffer.host[position], rows.sample_bytes);
      memcpy(&got, &actual[position], rows.sample_bytes);
      memcpy(&actual[position], &wanted, rows.sample_bytes);
      if (got != wanted && ++errors <= 10) {
        printf("%s at x=%zu y=%zu channel %zu: expected 0x%x, got 0x%x\n", name, i / rows.channels, y,
               i % rows.channels, wanted, got);
      }
    }
  }
  compare_bytes((std::string("outside ") + name).c_str(), buffer, actual, 0, actual.size());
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

cudaStream_t stream;

void require(cudaError_t error, const char* call, int status) {
  if (error == cudaSuccess) return;
  printf("%s: %s gave %s\n", status == still_there ? "FAIL" : "cannot run", call, cudaGetErrorName(error));
  exit(status);
}
#define REQUIRE(call) require(call, #call, cannot_run)

void finish() { require(cudaStreamSynchronize(stream), "cudaStreamSynchronize", still_there); }

void open_device() {
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0));
  REQUIRE(cudaStreamCreate(&stream));
  printf("running on %s (sm_%d%d)\n", device.name, device.major, device.minor);
}

Buffer copied_buffer(void* memory, size_t size) {
  const auto transfer = [=](void* to, const void* from, cudaMemcpyKind kind) {
    REQUIRE(cudaMemcpyAsync(to, from, size, kind, stream));
    finish();
  };
  return {(uint64_t)memory, std::vector<uint8_t>(size),
          [=](const uint8_t* from) { transfer(memory, from, cudaMemcpyHostToDevice); },
          [=](uint8_t* to) { transfer(to, memory, cudaMemcpyDeviceToHost); }};
}

Buffer device_buffer(size_t size) {
  void* memory;
  REQUIRE(cudaMalloc(&memory, size));
  return copied_buffer(memory, size);
}

int64_t address(const Buffer& buffer, size_t offset) { return buffer.handle + offset; }

// Each parameter takes as many low bytes of its argument as it has.
void launch(const void* kernel, dim3 blocks, dim3 block, std::vector<int64_t> arguments) {
  cudaFuncAttributes attributes;
  REQUIRE(cudaFuncGetAttributes(&attributes, kernel));  // Fails if it was built for another GPU.
  std::vector<void*> pointers;
  for (int64_t& argument : arguments) pointers.push_back(&argument);
  require(cudaLaunchKernel(kernel, blocks, block, pointers.data(), 0, stream), "cudaLaunchKernel",
          still_there);
  finish();
}

void run() {
  open_device();
  const auto kernel1 = repro_kernel1();
  Buffer input = device_buffer(32770);
  Buffer out0 = device_buffer(32770);

  alarm(hang_seconds);
  memset(&input.host[0], 0x33, 32770);
  put(input, {/*offset*/ 16384, /*stride*/ 2, /*size*/ 2, 1, /*channels*/ 1, /*bytes*/ 1},
      "82 00");
  upload(input);
  memset(&out0.host[0], 0xa5, 32770);
  upload(out0);
  launch(kernel1, /*blocks*/ dim3(2, 1, 1), /*threads*/ dim3(1, 1),
      {address(input, 16384), address(out0, 16384), 2, 1});
  expect_samples("image", out0, {/*offset*/ 16384, /*stride*/ 2, /*size*/ 2, 1, /*channels*/ 1, /*bytes*/ 1},
      "ff ff");
  expect_unchanged("input", input);
}

}  // namespace repro

int main(int argc, char** argv) { return repro::start(argc, argv); }
