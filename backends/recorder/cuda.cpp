// A CUPTI subscriber, which the CUDA driver loads through CUDA_INJECTION64_PATH.
#include <cupti.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <mutex>

#include "backends/recorder/cuda_image.h"
#include "backends/recorder/cuda_take.h"

namespace pixparity::recorder {
namespace {

CudaState& cuda_state() {
  static auto* const state = new CudaState();
  return *state;
}

thread_local bool is_inside_callback = false;
/// Whether the driver has explained a failure since this thread entered the runtime.
thread_local bool is_explained = false;
thread_local std::unique_ptr<Take> open_take;
/// After a kernel's fault, every call fails in the same way.
std::atomic<bool> has_lost_context{false};

template <class Parameters>
const Parameters& given(const CUpti_CallbackData& call) {
  return *static_cast<const Parameters*>(call.functionParams);
}

CudaLaunch configured_launch(const cuLaunchKernelEx_params& with) {
  const CUlaunchConfig& shape = *with.config;
  const bool is_special =
      std::any_of(shape.attrs, shape.attrs + shape.numAttrs, [](const CUlaunchAttribute& attribute) {
        const auto& cluster = attribute.value.clusterDim;
        return (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute.value.cooperative != 0) ||
               (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
                cluster.x * cluster.y * cluster.z > 1);
      });
  return {with.f,
          {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
          {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
          shape.sharedMemBytes,
          shape.hStream,
          with.kernelParams,
          with.extra,
          is_special};
}

// The forms for per-thread streams take the same parameters.
std::optional<CudaLaunch> launch_of(std::string_view name, const CUpti_CallbackData& call) {
  const bool is_cooperative = name == "cuLaunchCooperativeKernel";
  if (name == "cuLaunchKernelEx")
    return given<cuLaunchKernelEx_params>(call).config
               ? std::optional(configured_launch(given<cuLaunchKernelEx_params>(call)))
               : std::nullopt;
  if (name != "cuLaunchKernel" && !is_cooperative) return std::nullopt;
  const auto& with = given<cuLaunchKernel_params>(call);
  return CudaLaunch{with.f,
                    {with.gridDimX, with.gridDimY, with.gridDimZ},
                    {with.blockDimX, with.blockDimY, with.blockDimZ},
                    with.sharedMemBytes,
                    with.hStream,
                    with.kernelParams,
                    is_cooperative ? nullptr : with.extra,
                    is_cooperative};
}

bool is_kernels_fault(int status) {
  return status == CUDA_ERROR_ILLEGAL_ADDRESS || status == CUDA_ERROR_ASSERT ||
         (status >= CUDA_ERROR_HARDWARE_STACK_ERROR && status <= CUDA_ERROR_LAUNCH_FAILED);
}

void report(const std::string& subject, int status, const std::string& text) {
  is_explained = true;
  if (status == CUDA_ERROR_DEINITIALIZED || has_lost_context) return;
  has_lost_context = is_kernels_fault(status);
  Journal::get()->fail("cuda", "failed-call", subject, text);
}

void on_launch(const CudaLaunch& launch, const CUpti_CallbackData& call) {
  const std::string symbol = call.symbolName ? call.symbolName : "a kernel";
  if (call.callbackSite == CUPTI_API_ENTER) {
    const int number = has_lost_context ? 0 : Journal::get()->admit(symbol);
    if (number != 0) {
      open_take = std::make_unique<Take>("cuda", symbol, number);
      begin_take(*open_take, launch, cuda_state());
    }
    // A launch that was not examined may write anywhere.
    const std::lock_guard lock(cuda_state().mutex);
    if (number == 0 || open_take->tree.contains("skipped")) cuda_state().unset.clear();
    return;
  }
  const CUresult status = *static_cast<CUresult*>(call.functionReturnValue);
  if (status != CUDA_SUCCESS)
    report(symbol, status,
           (is_kernels_fault(status) ? "an earlier kernel failed: " : "the launch failed, so nothing ran: ") +
               why_launch_failed(launch, status));
  if (!open_take) return;
  std::exchange(open_take, nullptr)->end([&] {
    if (status != CUDA_SUCCESS) throw Obstacle("the launch failed");
    const CUresult ending = PIXPARITY_DRIVER(cuStreamSynchronize, launch.stream);
    if (ending != CUDA_SUCCESS) report(symbol, ending, "the kernel failed: " + error_words(ending));
    return ending == CUDA_SUCCESS;
  });
}

void keep_code(const void* handle, const void* start, const char* file = nullptr) {
  constexpr std::size_t most_copied_bytes = std::size_t{256} << 20;
  static std::size_t copied_bytes = 0;
  CudaState::Code code;
  Dl_info holder{};
  if (file) {
    std::ifstream stream(file, std::ios::binary);
    code.copy = std::make_shared<std::string>(std::istreambuf_iterator<char>(stream),
                                              std::istreambuf_iterator<char>());
  } else if (code.image = image_at(start); dladdr(code.image.data(), &holder) == 0) {
    code.copy = std::make_shared<std::string>(code.image);
  }
  if (code.copy) code.image = *code.copy;
  copied_bytes += code.copy ? code.copy->size() : 0;
  cuda_state().codes.erase(handle);
  if (!code.copy || copied_bytes <= most_copied_bytes) cuda_state().codes[handle] = code;
}

void learn_code(std::string_view name, const CUpti_CallbackData& call, CudaState& state) {
  // Each of these begins with the new handle's place, and then has the image, the file or the parent.
  struct Making {
    const void** made;
    const void* from;
  };
  const auto making = [&] { return given<Making>(call); };
  if (name == "cuLibraryLoadData" || name.starts_with("cuModuleLoadData") || name == "cuModuleLoadFatBinary")
    keep_code(*making().made, making().from);
  if (name == "cuLibraryLoadFromFile" || name == "cuModuleLoad")
    keep_code(*making().made, nullptr, static_cast<const char*>(making().from));
  if (name == "cuLibraryGetKernel" || name == "cuLibraryGetModule" || name == "cuKernelGetFunction" ||
      name == "cuModuleGetFunction")
    state.parents[*making().made] = making().from;
  if (!name.starts_with("cuLinkAddData")) return;
  const auto& with = given<cuLinkAddData_v2_params>(call);
  const char* text = static_cast<const char*>(with.data);
  if (with.type == CU_JIT_INPUT_PTX && state.linked_ptx.size() < 256)
    state.linked_ptx.emplace_back(text, strnlen(text, with.size));
}

// Plain copies and fills begin with their destination. Any other call that may write could write anywhere.
void learn_writes(std::string_view name, const CUpti_CallbackData& call, CudaState& state) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (name == "cuMemAlloc_v2") {
    state.unset[*given<cuMemAlloc_v2_params>(call).dptr] = given<cuMemAlloc_v2_params>(call).bytesize;
  } else if (has("cuMemset") || has("MemcpyHtoD") || has("MemcpyDtoD") || has("cuMemFree") ||
             name == "cuMemcpy" || name == "cuMemcpyAsync") {
    const auto to = given<CUdeviceptr>(call);
    std::erase_if(state.unset, [&](const auto& held) { return to - held.first < held.second; });
  } else if ((has("Memcpy") && !has("toH")) || has("Launch") || has("Ipc") || has("WriteValue") ||
             has("PointerSetAttribute")) {
    state.unset.clear();
  }
}

void learn(std::string_view name, const CUpti_CallbackData& call) {
  CudaState& state = cuda_state();
  const std::lock_guard lock(state.mutex);
  learn_code(name, call, state);
  learn_writes(name, call, state);
  if (name == "cuMemAllocManaged" && given<cuMemAllocManaged_params>(call).flags == CU_MEM_ATTACH_HOST)
    state.attached_to_host.insert(*given<cuMemAllocManaged_params>(call).dptr);
  if (name == "cuMemFree_v2") state.attached_to_host.erase(given<cuMemFree_v2_params>(call).dptr);
  if (name == "cuStreamAttachMemAsync") {
    const auto& with = given<cuStreamAttachMemAsync_params>(call);
    state.attached_to_host.erase(with.dptr);
    if (with.flags == CU_MEM_ATTACH_HOST) state.attached_to_host.insert(with.dptr);
  }
  if (name == "cuTexObjectCreate") state.textures.insert(*given<cuTexObjectCreate_params>(call).pTexObject);
  if (name == "cuTexObjectDestroy") state.textures.erase(given<cuTexObjectDestroy_params>(call).texObject);
  if (name == "cuSurfObjectCreate")
    state.surfaces.insert(*given<cuSurfObjectCreate_params>(call).pSurfObject);
  if (name == "cuSurfObjectDestroy") state.surfaces.erase(given<cuSurfObjectDestroy_params>(call).surfObject);
  if (name.starts_with("cuStreamBeginCapture")) ++state.captures;
  if (name.starts_with("cuStreamEndCapture")) --state.captures;
  if (name == "cuGraphLaunch")
    Journal::get()->note(
        "cuda",
        "The program launches graphs, whose kernels are not recorded. Run them once outside a graph.");
}

// Libraries probe with many other calls, and expect them to fail.
bool must_succeed(std::string_view name) {
  constexpr std::array<std::string_view, 6> works{"Launch",     "Memcpy",      "Memset",
                                                  "ModuleLoad", "LibraryLoad", "Synchronize"};
  return std::ranges::any_of(
      works, [&](std::string_view work) { return name.find(work) != std::string_view::npos; });
}

void on_driver_call(const CUpti_CallbackData& call) {
  std::string_view name = call.functionName;
  const bool is_per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
  if (is_per_thread) name.remove_suffix(5);
  if (auto launch = launch_of(name, call)) {
    if (is_per_thread && !launch->stream) launch->stream = CU_STREAM_PER_THREAD;
    return on_launch(*launch, call);
  }
  if (call.callbackSite == CUPTI_API_ENTER) return;
  const CUresult status = *static_cast<CUresult*>(call.functionReturnValue);
  if (status == CUDA_SUCCESS) return learn(name, call);
  if (must_succeed(name))
    report(std::string(name), status,
           (is_kernels_fault(status) ? "a kernel before this call failed: " : "the call failed: ") +
               error_words(status));
}

// The runtime refuses some calls before the driver sees them. Its codes are the driver's where both have one.
void on_runtime_call(const CUpti_CallbackData& call) {
  if (call.callbackSite == CUPTI_API_ENTER) {
    is_explained = false;
    return;
  }
  if (!must_succeed(call.functionName)) return;
  const int status = *static_cast<int*>(call.functionReturnValue);
  if (status == 0 || is_explained) return;
  static const std::map<int, std::string> own{{9, "its grid or block is empty or too large"},
                                              {12, "a pitch is too small or too large"},
                                              {13, "there is no such symbol"},
                                              {21, "the direction of the copy is wrong"},
                                              {98, "the program has no code for this GPU"}};
  report(call.symbolName && std::string_view(call.functionName).find("Launch") != std::string_view::npos
             ? call.symbolName
             : call.functionName,
         status,
         "the call failed: " +
             (own.contains(status) ? own.at(status) : error_words(static_cast<CUresult>(status))));
}

void on_call(void* /*context*/, CUpti_CallbackDomain domain, CUpti_CallbackId /*id*/, const void* data) {
  if (std::exchange(is_inside_callback, true)) return;
  try {
    (domain == CUPTI_CB_DOMAIN_DRIVER_API ? on_driver_call
                                          : on_runtime_call)(*static_cast<const CUpti_CallbackData*>(data));
  } catch (const std::exception& error) {
    Journal::get()->note("cuda", std::string("The recorder failed: ") + error.what());
  }
  is_inside_callback = false;
}

void* open_cupti() {
  std::vector<std::string> folders{""};
  for (const char* root : {static_cast<const char*>(std::getenv("CUDA_HOME")),
                           static_cast<const char*>(std::getenv("CUDA_PATH")), "/usr/local/cuda"}) {
    for (const char* folder : {"/lib64/", "/lib/", "/extras/CUPTI/lib64/"}) {
      if (root) folders.push_back(root + std::string(folder));
    }
  }
  for (const int flags : {RTLD_NOW | RTLD_NOLOAD, RTLD_NOW}) {
    for (const std::string& folder : folders) {
      for (const char* name : {"libcupti.so.13", "libcupti.so.12", "libcupti.so"}) {
        if (void* library = dlopen((folder + name).c_str(), flags)) return library;
      }
    }
  }
  return nullptr;
}

void subscribe() {
  void* cupti = open_cupti();
  if (!cupti)
    return Journal::get()->note("cuda",
                                "CUDA launches were not recorded: CUPTI was not found. Install the CUDA "
                                "Toolkit's cuda-cupti, or set CUDA_HOME to a folder that has it.");
  const auto start = reinterpret_cast<decltype(&cuptiSubscribe)>(dlsym(cupti, "cuptiSubscribe"));
  const auto enable = reinterpret_cast<decltype(&cuptiEnableDomain)>(dlsym(cupti, "cuptiEnableDomain"));
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult status = start(&subscriber, on_call, nullptr); status != CUPTI_SUCCESS)
    return Journal::get()->note("cuda", "CUDA launches were not recorded: CUPTI gave error " +
                                            std::to_string(status) +
                                            ". It must suit the driver, and no profiler may be running.");
  enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
}

}  // namespace
}  // namespace pixparity::recorder

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" int InitializeInjection() {
  // NVIDIA's OpenCL calls this too.
  static std::once_flag once;
  if (pixparity::recorder::Journal::get()) std::call_once(once, pixparity::recorder::subscribe);
  return 1;
}
