#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <optional>

#include "common/work.h"
#include "pixparity/pixparity.h"
#include "python/bindings.h"

namespace pixparity::python {
namespace {

namespace nb = nanobind;

// The public enumerations list their values in the order of the internal ones.
template <class Public, class Internal>
Public value_named(const std::string& name) {
  return static_cast<Public>(parse_name<Internal>(name));
}

/// Empty unless each row is one run of bytes, and the rows follow each other.
template <class Array>
std::optional<v1::View> view_of(const Array& array) {
  std::int64_t run = 1;
  for (std::size_t axis = array.ndim(); axis-- > (array.ndim() == 1 ? 0 : 1);) {
    if (array.shape(axis) != 1 && array.stride(axis) != run) return std::nullopt;
    run *= static_cast<std::int64_t>(array.shape(axis));
  }
  const std::int64_t rows = array.ndim() == 1 ? 1 : static_cast<std::int64_t>(array.shape(0));
  const std::int64_t stride = rows == 1 ? 0 : array.stride(0);
  if (rows != 1 && stride < run) return std::nullopt;
  const bool is_on_host = array.device_type() == nb::device::cpu::value;
  return v1::View{{is_on_host ? v1::Space::host : v1::Space::cuda, array.data(), 0,
                   ((rows - 1) * stride + run) * array.itemsize(), stride * array.itemsize()}};
}

bool run_pipeline(const v1::Pipeline& pipeline, const nb::ndarray<nb::ro>& input,
                  const std::vector<nb::ndarray<>>& outputs) {
  const std::optional<v1::View> from = view_of(input);
  std::vector<v1::View> to;
  for (const auto& output : outputs) {
    if (const auto view = view_of(output)) to.push_back(*view);
  }
  if (!from || to.size() != outputs.size()) return false;
  const nb::gil_scoped_release released;
  pipeline.run(*from, to);
  return true;
}

v1::Job filter_job(const std::string& operation, int width, int height, int channels, const std::string& type,
                   int radius, const std::string& border, const std::string& mode) {
  return {operation,
          v1::Shape{width, height, channels, value_named<v1::SampleType, SampleType>(type)},
          {radius, value_named<v1::Border, Border>(border), value_named<v1::SobelMode, SobelMode>(mode)}};
}

v1::Job depack_job(const std::string& format, int width, int height, const std::vector<std::size_t>& strides,
                   int rows, const std::string& format_file) {
  const bool has_one = strides.size() == 1;
  return {"depack",
          v1::PackedFrame{format, width, height, has_one ? strides[0] : 0, format_file},
          {},
          {has_one ? std::vector<std::size_t>() : strides, rows}};
}

auto outputs_of(const v1::Job& job) {
  std::vector<std::tuple<std::string, int, int, int, std::string>> all;
  for (const auto& [name, shape] : job.outputs())
    all.emplace_back(name, shape.height, shape.width, shape.channels,
                     name_of(static_cast<SampleType>(shape.type)));
  return all;
}

}  // namespace

void bind_compute(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<v1::Job>(module, "Job")
      .def_prop_ro("input_bytes", &v1::Job::input_bytes)
      .def_prop_ro("outputs", outputs_of);
  module.def("filter_job", filter_job).def("depack_job", depack_job);
  nb::class_<v1::Pipeline>(module, "Pipeline")
      .def("run", run_pipeline, nb::arg("input").noconvert(), nb::arg("outputs").noconvert());
  nb::class_<v1::Device>(module, "Device")
      .def(nb::init<const std::string&>(), released)
      .def("prepare", &v1::Device::prepare, released);
  module.def(
      "device_on_stream",
      [](std::uintptr_t stream) { return v1::Device::on_cuda_stream(std::bit_cast<CUstream_st*>(stream)); },
      released);
  module.def(
      "devices",
      [] {
        std::vector<std::string> ids;
        for (const v1::DeviceInfo& device : v1::list_devices()) {
          if (device.id != "python:0") ids.push_back(device.id);
        }
        return ids;
      },
      released);
}

}  // namespace pixparity::python
