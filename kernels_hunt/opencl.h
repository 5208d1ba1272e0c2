static void run_kernel(uint8_t* output, size_t output_bytes, const char* options) {
  cl_kernel kernel = open_kernel(options);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(input), input, &error);
  require(error, "clCreateBuffer");
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, output_bytes, output, &error);
  require(error, "clCreateBuffer");

  const int count = item_count, number = 0;
  require(clSetKernelArg(kernel, 0, sizeof(in), &in), "clSetKernelArg");
  require(clSetKernelArg(kernel, 1, sizeof(out), &out), "clSetKernelArg");
  require(clSetKernelArg(kernel, 2, sizeof(count), &count), "clSetKernelArg");
  if (on_cpu) require(clSetKernelArg(kernel, 3, sizeof(number), &number), "clSetKernelArg");
  const size_t local = 64, global = (item_count + local - 1) / local * local;
  require(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr),
          "the launch");
  require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, output_bytes, output, 0, nullptr, nullptr), "the read",
          still_there);
}
