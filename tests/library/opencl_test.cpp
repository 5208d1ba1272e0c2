// A caller's own queue and buffers.
#ifdef PIXPARITY_HAS_OPENCL

#include <future>

#include "backends/opencl/api.h"
#include "tests/library/frames.h"

namespace pixparity {
namespace {

using testing::HasSubstr;

cl_device_id first_device(cl_device_type type) {
  cl_uint count = 0;
  PIXPARITY_CL(clGetPlatformIDs, 0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  PIXPARITY_CL(clGetPlatformIDs, count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    if (opencl::api().clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) return device;
  }
  return nullptr;
}

class LibraryOnQueue : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string absence = absence_of("opencl"); !absence.empty()) GTEST_SKIP() << absence;
    device = first_device(CL_DEVICE_TYPE_GPU);
    if (!device) device = first_device(CL_DEVICE_TYPE_ALL);
    context = PIXPARITY_CL_CREATE(clCreateContext, clReleaseContext, nullptr, 1, &device, nullptr, nullptr);
    queue = make_queue(0);
  }

  Owned<cl_command_queue> make_queue(cl_command_queue_properties properties) {
    return PIXPARITY_CL_CREATE(clCreateCommandQueue, clReleaseCommandQueue, context.get(), device,
                               properties);
  }

  Owned<cl_mem> make_buffer(Octets bytes, cl_mem_flags flags) {
    return PIXPARITY_CL_CREATE(clCreateBuffer, clReleaseMemObject, context.get(),
                               flags | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  }

  Job job = edges_job();
  Octets input = noise(job.input_bytes());
  PaddedPlane output{job.outputs()[0].shape};
  cl_device_id device = nullptr;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
};

TEST_F(LibraryOnQueue, OnlyEnqueuesAndKeepsTheQueuesOrder) {
  const Pipeline pipeline = Device::on_opencl_queue(queue.get()).prepare(job);
  const Owned<cl_mem> from = make_buffer(Octets(1 + input.size()), CL_MEM_READ_ONLY);
  const Owned<cl_mem> to = make_buffer(output.bytes, CL_MEM_WRITE_ONLY);
  const auto run = [&] {
    pipeline.run(
        opencl_view(from.get(), 1, input.size()),
        {opencl_view(to.get(), PaddedPlane::offset_bytes, output.view_bytes(), output.stride_bytes)});
  };
  run();

  // The input arrives only after run() has returned.
  const SharedLibrary& library = opencl::api().library;
  PIXPARITY_IMPORT(clCreateUserEvent);
  PIXPARITY_IMPORT(clSetUserEventStatus);
  const Owned<cl_mem> source = make_buffer(input, CL_MEM_READ_ONLY);

  PIXPARITY_CL(clFinish, queue.get());
  cl_event gate = clCreateUserEvent(context.get(), nullptr);
  auto enqueued = std::async(std::launch::async, [&] {
    PIXPARITY_CL(clEnqueueCopyBuffer, queue.get(), source.get(), from.get(), 0, 1, input.size(), 1, &gate,
                 nullptr);
    const std::size_t before = allocations_so_far();
    run();
    EXPECT_EQ(allocations_so_far(), before);
  });
  EXPECT_EQ(enqueued.wait_for(std::chrono::seconds(20)), std::future_status::ready);
  clSetUserEventStatus(gate, CL_COMPLETE);
  enqueued.get();
  PIXPARITY_CL(clEnqueueReadBuffer, queue.get(), to.get(), CL_TRUE, 0, output.bytes.size(),
               output.bytes.data(), 0, nullptr, nullptr);
  PIXPARITY_CL(clReleaseEvent, gate);
  EXPECT_THAT(output.view(), MatchesReference(job, input));
  EXPECT_TRUE(output.padding_is_intact());
}

TEST_F(LibraryOnQueue, MixesSpacesAndOutlivesTheCallersHandles) {
  const Pipeline pipeline = Device::on_opencl_queue(queue.get()).prepare(job);
  const Owned<cl_mem> from = make_buffer(input, CL_MEM_READ_ONLY);
  queue.reset();
  context.reset();
  pipeline.run(opencl_view(from.get(), 0, input.size()), {output.view()});
  EXPECT_THAT(output.view(), MatchesReference(job, input));
}

TEST_F(LibraryOnQueue, RefusesWhatWouldBeUndefined) {
  const Pipeline pipeline = Device::on_opencl_queue(queue.get()).prepare(job);
  const Owned<cl_mem> buffer = make_buffer(input, CL_MEM_READ_ONLY);
  const auto reading = [&](const Pipeline& reader, std::size_t offset_bytes) {
    return refusal(
        [&] { reader.run(opencl_view(buffer.get(), offset_bytes, input.size()), {output.view()}); });
  };
  EXPECT_THAT(reading(pipeline, 1), HasSubstr("has 945 bytes, and its view needs 946"));
  EXPECT_THAT(reading(Device("opencl").prepare(job), 0), HasSubstr("another context"));
  const Owned<cl_mem> constant = make_buffer(output.bytes, CL_MEM_READ_ONLY);
  EXPECT_THAT(
      refusal([&] { pipeline.run(host_view(input), {opencl_view(constant.get(), 0, output.bytes.size())}); }),
      HasSubstr("CL_MEM_READ_ONLY"));
  EXPECT_THAT(refusal([] { Device::on_opencl_queue(nullptr); }), HasSubstr("null"));
  EXPECT_THAT(
      refusal([&] { Device::on_opencl_queue(make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).get()); }),
      HasSubstr("out of order"));
}

}  // namespace
}  // namespace pixparity

#endif
