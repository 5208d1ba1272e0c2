// The CUDA part of a reproducer: see verify/failure/harness.inc.

// if fenced recorded
#include <cuda.h>
// end
// if recorded
#include <sys/wait.h>
// end
// namespace repro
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

// if device pitched fenced
Buffer copied_buffer(void* memory, size_t size) {
  const auto transfer = [=](void* to, const void* from, cudaMemcpyKind kind) {
    REQUIRE(cudaMemcpyAsync(to, from, size, kind, stream));
    finish();
  };
  return {(uint64_t)memory, std::vector<uint8_t>(size),
          [=](const uint8_t* from) { transfer(memory, from, cudaMemcpyHostToDevice); },
          [=](uint8_t* to) { transfer(to, memory, cudaMemcpyDeviceToHost); }};
}

// end
// if device
Buffer device_buffer(size_t size) {
  void* memory;
  REQUIRE(cudaMalloc(&memory, size));
  return copied_buffer(memory, size);
}

// end
// if fenced
// Between unmapped pages, which it touches with its end or else with its start.
Buffer fenced_buffer(size_t size, bool at_end) {
  CUmemAllocationProp kind = {};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  size_t page;
  REQUIRE((cudaError_t)cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const size_t mapped = (size + page - 1) / page * page, fence = mapped + (64 << 20);
  CUdeviceptr memory;
  CUmemGenericAllocationHandle pages;
  const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  REQUIRE((cudaError_t)cuMemAddressReserve(&memory, mapped + 2 * fence, 0, 0, 0));
  REQUIRE((cudaError_t)cuMemCreate(&pages, mapped, &kind, 0));
  REQUIRE((cudaError_t)cuMemMap(memory + fence, mapped, 0, pages, 0));
  REQUIRE((cudaError_t)cuMemSetAccess(memory + fence, mapped, &access, 1));
  return copied_buffer((void*)(memory + fence + (at_end ? mapped - (size + 255) / 256 * 256 : 0)), size);
}

// end
// if pitched
Buffer pitched_buffer(size_t size) {
  void* memory;
  size_t pitch;
  REQUIRE(cudaMallocPitch(&memory, &pitch, 512, (size + 511) / 512));
  return copied_buffer(memory, size);
}

// end
// if pinned managed managed-stream managed-host
// The host reaches it in place. The stream is idle by then, since each launch is waited for.
Buffer shared_buffer(void* on_host, void* on_device, size_t size) {
  return {(uint64_t)on_device, std::vector<uint8_t>(size),
          [=](const uint8_t* from) { memcpy(on_host, from, size); },
          [=](uint8_t* to) { memcpy(to, on_host, size); }};
}

// end
// if pinned
Buffer pinned_buffer(size_t size) {
  void *on_host, *on_device;
  REQUIRE(cudaHostAlloc(&on_host, size, cudaHostAllocMapped));
  REQUIRE(cudaHostGetDevicePointer(&on_device, on_host, 0));
  return shared_buffer(on_host, on_device, size);
}

// end
// if managed
Buffer managed_buffer(size_t size) {
  void* memory;
  REQUIRE(cudaMallocManaged(&memory, size, cudaMemAttachGlobal));
  return shared_buffer(memory, memory, size);
}

// end
// if managed-stream
Buffer managed_stream_buffer(size_t size) {
  void* memory;
  REQUIRE(cudaMallocManaged(&memory, size, cudaMemAttachHost));
  REQUIRE(cudaStreamAttachMemAsync(stream, memory, 0, cudaMemAttachSingle));
  finish();
  return shared_buffer(memory, memory, size);
}

// end
// if managed-host
Buffer managed_host_buffer(size_t size) {
  void* memory;
  REQUIRE(cudaMallocManaged(&memory, size, cudaMemAttachHost));
  return shared_buffer(memory, memory, size);
}

// end
// if texture
Buffer texture_buffer(size_t width, size_t height, int channels, int bits, char letter, Sampling use) {
  const cudaChannelFormatKind kind = letter == 'f'   ? cudaChannelFormatKindFloat
                                     : letter == 's' ? cudaChannelFormatKindSigned
                                                     : cudaChannelFormatKindUnsigned;
  const cudaTextureAddressMode addressing = (cudaTextureAddressMode)use.addressing;
  const cudaChannelFormatDesc texel = {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                       channels > 3 ? bits : 0, kind};
  cudaArray_t texels;
  REQUIRE(cudaMallocArray(&texels, &texel, width, height, use.is_written ? cudaArraySurfaceLoadStore : 0));
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof(resource));
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = texels;
  cudaTextureDesc sampling;
  memset(&sampling, 0, sizeof(sampling));
  sampling.addressMode[0] = sampling.addressMode[1] = sampling.addressMode[2] = addressing;
  sampling.filterMode = use.is_linear ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.normalizedCoords = use.has_unit_coordinates;
  sampling.readMode = use.is_normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  cudaTextureObject_t object;
  REQUIRE(use.is_written ? cudaCreateSurfaceObject(&object, &resource)
                         : cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  const size_t row = width * channels * bits / 8;
  return {object, std::vector<uint8_t>(row * height),
          [=](const uint8_t* from) {
            REQUIRE(cudaMemcpy2DToArrayAsync(texels, 0, 0, from, row, row, height, cudaMemcpyHostToDevice,
                                             stream));
            finish();
          },
          [=](uint8_t* to) {
            REQUIRE(cudaMemcpy2DFromArrayAsync(to, row, texels, 0, 0, row, height, cudaMemcpyDeviceToHost,
                                               stream));
            finish();
          }};
}

// end
int64_t address(const Buffer& buffer, size_t offset) { return buffer.handle + offset; }

// if recorded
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
// end
// if compiled
const void* open_kernel(const void* (*entry)()) {
  cudaFuncAttributes attributes;
  REQUIRE(cudaFuncGetAttributes(&attributes, entry()));  // Fails if it was built for another GPU.
  return entry();
}

void launch(const void* kernel, Grid grid, std::vector<Argument> arguments) {
  if (grid.shared_bytes > 48 << 10)
    REQUIRE(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, grid.shared_bytes));
  std::vector<void*> pointers;
  for (Argument& argument : arguments) pointers.push_back(&argument.bytes[0]);
  const dim3 blocks(grid.blocks[0], grid.blocks[1], grid.blocks[2]),
      block(grid.block[0], grid.block[1], grid.block[2]);
  require(cudaLaunchKernel(kernel, blocks, block, pointers.data(), grid.shared_bytes, stream),
          "cudaLaunchKernel", still_there);
  finish();
}
// end
