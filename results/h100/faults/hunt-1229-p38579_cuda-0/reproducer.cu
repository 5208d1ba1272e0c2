// Build: nvcc -std=c++17 -DLEVEL=4 reproducer.cu -o reproducer -lcuda
// Run:   ./reproducer
// Build with optimisation off: nvcc -std=c++17 -DLEVEL=0 reproducer.cu -o reproducer -lcuda
// An argument gives the seconds after which it counts as a hang; 30 by default.
// It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.
//
// ld.global.u32 %r0, [%in];
// ld.global.u32 %r1, [%in+4];
// prmt.b32 %r2, %r0, %r1, 219;
// cvt.u32.u8 %r3, %r2;
// st.global.u8 [%out], %r3;
// Item 0 gives 0x0 in place of 0xff; there x0 = 4278190080, x1 = 0.
// Found by pixparity as a mismatch in hunt/1229/p38579, on NVIDIA H100 80GB HBM3 (sm_90), built by nvcc 13.0.88.
// Verdict: wrong from ptxas -O1 up in the driver's JIT, nvcc 13.0.88 and ptxas 12.4.131 to 13.3.73; right at -O0, and in ptxas 13.4.92 and ptxas 13.5.37: likely the assembler. It is in ptxas 12.4.131, the oldest tried, and 13.4.92 mends it.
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
#include <cuda.h>
#include <sys/wait.h>

const char* const repro_kernel1[] = {R"code(

.version 8.0
.target sm_90
.address_size 64

.visible .entry k0(.param .u64 in, .param .u64 out, .param .u32 count)
{
  .reg .b64 %in, %out;
  .reg .b32 %item;
  .reg .b32 %r<4>;
  mov.u32 %item, %tid.x;
  ld.param.u64 %in, [in];
  cvta.to.global.u64 %in, %in;
  mad.wide.u32 %in, %item, 8, %in;
  ld.param.u64 %out, [out];
  cvta.to.global.u64 %out, %out;
  mad.wide.u32 %out, %item, 1, %out;

  ld.global.u32 %r0, [%in];
  ld.global.u32 %r1, [%in+4];
  prmt.b32 %r2, %r0, %r1, 219;
  cvt.u32.u8 %r3, %r2;
  st.global.u8 [%out], %r3;
  ret;
}


)code", "k0", "ptxas"};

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

cudaStream_t stream;

void require(cudaError_t error, const char* call, int status) {
  if (error == cudaSuccess) return;
  printf("%s: %s gave %s\n", status == still_there ? "FAIL" : "cannot run", call, cudaGetErrorName(error));
  exit(status);
}
#define REQUIRE(call) require(call, #call, cannot_run)

void finish() { require(cudaStreamSynchronize(stream), "cudaStreamSynchronize", still_there); }

void open_device(const char*, const char*) {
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

CUmodule module;

std::string contents(FILE* file) {
  std::string text;
  rewind(file);
  for (int byte = 0; (byte = fgetc(file)) != EOF;) text += (char)byte;
  return text;
}

std::string assembled(std::string ptx, const char* ptxas, bool is_lowered = false) {
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0));
  const std::string arch = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
  const std::string level = "-O" + std::to_string(LEVEL < 3 ? LEVEL : 3);
  FILE *source = tmpfile(), *cubin = tmpfile(), *errors = tmpfile();
  if (!source || !cubin || !errors || fputs(ptx.c_str(), source) < 0 || fflush(source) != 0) exit(cannot_run);
  const auto path = [](FILE* file) { return "/dev/fd/" + std::to_string(fileno(file)); };
  if (fork() == 0) {
    dup2(fileno(errors), 2);
    execlp(ptxas, ptxas, arch.c_str(), level.c_str(), path(source).c_str(), "-o", path(cubin).c_str(),
           nullptr);
    perror(ptxas);
    _exit(127);
  }
  int status = 0;
  wait(&status);
  if (status == 0) return contents(cubin);
  // An older ptxas names the newest version of PTX that it knows.
  const std::string said = contents(errors), marker = "current version is '";
  const size_t known = said.find(marker), version = ptx.find("\n.version ");
  if (!is_lowered && known != said.npos && version != ptx.npos) {
    const size_t from = known + marker.size();
    ptx.replace(version, ptx.find('\n', version + 1) - version,
                "\n.version " + said.substr(from, said.find('\'', from) - from));
    return assembled(ptx, ptxas, true);
  }
  printf("%s%s did not assemble it\n", said.c_str(), ptxas);
  exit(WIFSIGNALED(status) || strcasestr(said.c_str(), "internal") ? still_there : cannot_run);
}

// `given` is the PTX, its entry and its ptxas, or "" for the driver's. The variable PTXAS names another.
CUfunction open_kernel(const char* const (&given)[3]) {
  const char* ptxas = getenv("PTXAS") ? getenv("PTXAS") : given[2];
  const std::string image = *ptxas ? assembled(given[0], ptxas) : given[0];
  CUjit_option option = CU_JIT_OPTIMIZATION_LEVEL;
  void* level = (void*)(size_t)LEVEL;
  CUfunction function;
  REQUIRE((cudaError_t)cuModuleLoadDataEx(&module, image.c_str(), 1, &option, &level));
  REQUIRE((cudaError_t)cuModuleGetFunction(&function, module, given[1]));
  return function;
}

void copy_global(const char* name, int64_t held, bool inward) {
  CUdeviceptr global;
  size_t size;
  if (cuModuleGetGlobal(&global, &size, module, name) != CUDA_SUCCESS) return;
  REQUIRE((cudaError_t)cuMemcpyDtoDAsync(inward ? global : held, inward ? held : global, size, stream));
  finish();
}

void launch(CUfunction kernel, Grid grid, std::vector<Argument> arguments) {
  std::vector<void*> pointers;
  for (Argument& argument : arguments) pointers.push_back(&argument.bytes[0]);
  cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, grid.shared_bytes);
  require((cudaError_t)cuLaunchKernel(kernel, grid.blocks[0], grid.blocks[1], grid.blocks[2], grid.block[0],
                                      grid.block[1], grid.block[2], grid.shared_bytes, stream,
                                      pointers.data(), nullptr),
          "cuLaunchKernel", still_there);
  finish();
}

void run() {
  open_device("nvidia", "NVIDIA H100 80GB HBM3 (sm_90)");
  const auto kernel1 = open_kernel(repro_kernel1);
  Buffer input = device_buffer(1024);
  Buffer out0 = device_buffer(1024);

  alarm(hang_seconds);
  memset(out0.host.data(), 0xcd, 1024);
  upload(out0);
  memset(input.host.data(), 0x00, 1024);
  put(input, {/*offset*/ 0, /*stride*/ 1024, /*size*/ 1024, 1, /*channels*/ 1, /*bytes*/ 1},
      "00 00 00 ff 00*1020");
  upload(input);
  launch(kernel1, {/*blocks*/ {1, 1, 1}, /*of*/ {1, 1, 1}, /*shared bytes*/ 0},
      {address(input, 0), address(out0, 0), 1});
  expect_samples("out", out0, {/*offset*/ 0, /*stride*/ 1, /*size*/ 1, 1, /*channels*/ 1, /*bytes*/ 1},
      "ff");
  expect_unchanged("input", input);
  expect_unchanged("outside out0", out0);
}

}  // namespace repro

int main(int argc, char** argv) { return repro::start(argc, argv); }
