#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "common/io/file.h"
#include "common/process.h"
#include "python/bindings.h"
#include "report/json.h"
#include "report/terminal.h"
#include "report/views/views.h"
#include "verify/check.h"
#include "verify/elsewhere.h"
#include "verify/kernel/reference.h"

namespace pixparity::python {
namespace {

namespace nb = nanobind;
using nlohmann::json;

/// A function is a kernel in a language of its own, whose cases a Runner takes back to the interpreter.
Backend python_backend() {
  return {.kind = "python",
          .discover =
              [] {
                return Inventory{{{.id = "python:0", .kind = "python", .name = "this interpreter"}}, {}};
              },
          .language = {.name = "a Python",
                       .extensions = {".py"},
                       .blind_spot = "strides, stray reads and writes, unwritten output that happens to be "
                                     "right, and hangs (check --kernel and watch see those)"}};
}

json shape_tree(const Shape& shape) {
  return {shape.height, shape.width, shape.channels, name_of(shape.type)};
}

/// `callback` takes a description and the input, and gives the bytes of each output or else why there are
/// none.
Outcome call_back(nb::handle callback, const Work& work, std::span<const std::uint8_t> input) {
  throw_if_interrupted();
  Outcome outcome{.planes = output_shapes(make_plan(work))};
  json description{{"size", {picture_size(work).width, picture_size(work).height}},
                   {"image", work.packed ? json() : shape_tree(work.image)}};
  for (const Plane& plane : outcome.planes)
    description["outputs"].push_back(json::array({plane.name, shape_tree(plane.shape)}));
  const nb::gil_scoped_acquire acquired;
  const nb::object given = callback(description.dump(), nb::bytes(input.data(), input.size()));
  throw_if_interrupted();
  if (nb::isinstance<nb::str>(given)) return {Verdict::fault, nb::cast<std::string>(given)};
  const auto [planes, seconds] = nb::cast<std::pair<std::vector<nb::bytes>, double>>(given);
  for (std::size_t i = 0; i < outcome.planes.size(); ++i)
    outcome.planes[i].bytes.assign(planes.at(i).c_str(), planes[i].c_str() + planes[i].size());
  outcome.seconds = seconds;
  return outcome;
}

Conventions conventions_in(const json& request) {
  Conventions conventions;
  for (const auto& declaration : request.at("conventions").items())
    declare(conventions, {declaration.key(), declaration.value()});
  return conventions;
}

Selection selection_in(const json& request, const Catalog& catalog) {
  const auto has = [&](const char* key) { return !request.at(key).is_null(); };
  const auto text = [&](const char* key) { return request.at(key).get<std::string>(); };
  Selection selection{.level = parse_name<Level>(text("level")),
                      .seed = request.at("seed"),
                      .chain = parse_chain(text("operation")),
                      .radii = request.at("radii"),
                      .conventions = conventions_in(request),
                      .outputs = request.at("outputs")};
  if (has("format")) selection.formats = {catalog.find(text("format"))};
  if (has("format") && selection.chain[0] != Operation::depack && selection.chain[0] != Operation::custom)
    selection.chain.insert(selection.chain.begin(), Operation::depack);
  if (has("size")) selection.size = parse_size(text("size"));
  if (has("type")) selection.type = parse_sample_type(text("type"));
  if (has("channels")) selection.channels = request["channels"];
  if (has("mode")) selection.mode = parse_name<SobelMode>(text("mode"));
  if (has("border")) selection.border = parse_name<Border>(text("border"));
  if (request.at("opaque")) selection.opaque = true;
  return selection;
}

struct Cancellation {
  std::atomic<bool> flag{false};
};

Run check_function(const std::string& request_text, nb::handle function, nb::handle reference,
                   const Cancellation& cancellation) {
  const json tree = json::parse(request_text);
  const bool has_reference = !reference.is_none();
  const nb::gil_scoped_release released;
  Catalog catalog;
  if (tree.at("format_file").is_string()) catalog.add_file(tree["format_file"].get<std::string>());
  const TemporaryFolder folder;
  const Size multiple =
      tree.at("multiple").is_null() ? Size() : parse_size(tree["multiple"].get<std::string>());
  const UserKernel kernel{.path = folder.path() / "function.py",
                          .passes = {{"call", "in,out,width,height"}},
                          .multiple_x = multiple.width,
                          .multiple_y = multiple.height,
                          .label = tree.at("name")};
  write_text_file(kernel.path, "");
  CheckRequest request{.cases = {catalog}, .selection = selection_in(tree, catalog), .kernels = {kernel}};
  if (has_reference) {
    request.selection.reference = std::make_shared<const Reference>(
        Reference{[reference](const Work& work, std::span<const std::uint8_t> input) {
          Outcome outcome = call_back(reference, work, input);
          if (outcome.verdict != Verdict::pass)
            throw ReferenceFault(outcome.verdict, "the reference failed: " + outcome.reason);
          return std::move(outcome.planes);
        }});
  }
  const auto run_case = [function](const Case& subject) {
    if (subject.earlier_input) call_back(function, subject.work, *subject.earlier_input);
    return call_back(function, subject.work, *subject.input);
  };
  return check(request, {.lanes = {.jobs = 1, .runner = run_case},
                         .devices = {{"python"}},
                         .shrinks = tree.at("shrink"),
                         .command = "pixparity.check",
                         .cancel = &cancellation.flag});
}

Run compare_arrays(const std::string& request_text, const nb::bytes& expected, const nb::bytes& actual) {
  const json tree = json::parse(request_text);
  const json& image = tree.at("image");
  const Work work{
      .chain = {Operation::custom},
      .settings = {.radius = tree.at("radius")},
      .image = checked_shape(image[1], image[0], image[2], parse_sample_type(image[3].get<std::string>())),
      .conventions = conventions_in(tree)};
  require_judged_samples(work);
  const Case subject = as_its_own_answer(
      {.name = case_name(work),
       .work = work,
       .input = std::make_shared<const Bytes>(expected.c_str(), expected.c_str() + expected.size())});
  const Outcome outcome{
      .planes = {{"out", work.image, Bytes(actual.c_str(), actual.c_str() + actual.size())}}};
  const nb::gil_scoped_release released;
  return {.environment = start_environment("pixparity.assert_matches", 1),
          .results = {judge_planes(subject, answer_of(subject).expected, outcome, tree.at("name"), {})}};
}

}  // namespace

void bind_judge(nb::module_& module) {
  register_backend(python_backend());
  nb::class_<Cancellation>(module, "Cancellation").def(nb::init()).def("set", [](Cancellation& self) {
    self.flag = true;
  });
  nb::class_<Run>(module, "Run")
      .def_prop_ro("ok", [](const Run& run) { return !run.diverged() && run.missing.empty(); })
      .def("text", [](const Run& run) { return valid_utf8(run_text(run)); })
      .def("json", run_json)
      .def("html", [](const Run& run) { return views::html(run, {}); });
  module.def("check", check_function, nb::arg("request"), nb::arg("function"), nb::arg("reference").none(),
             nb::arg("cancellation"));
  module.def("compare", compare_arrays);
}

}  // namespace pixparity::python
