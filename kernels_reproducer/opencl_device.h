// Opens an OpenCL device and builds for it, in the hunter's reproducers too: see common.h.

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

cl_kernel build(const char* source, const char* options, const char* entry) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &error);
  require(error, "clCreateProgramWithSource");
  error = clBuildProgram(program, 1, &device, options, nullptr, nullptr);
  if (error != CL_SUCCESS) {
    std::vector<char> log(1 << 20);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(), nullptr);
    puts(log.data());
  }
  // if build-error
  require(error, "clBuildProgram", still_there);
  // end
  // if builds
  require(error, "clBuildProgram");
  // end
  cl_kernel kernel = clCreateKernel(program, entry, &error);
  require(error, "clCreateKernel");
  return kernel;
}
