#include "report/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/changes.h"
#include "report/json_tree.h"
#include "verify/selftest/selftest.h"

namespace pixparity {
namespace {

// File names and compiler logs need not be UTF-8.
std::string dump(const Json& tree, int indent) {
  return tree.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Range, class Convert>
Json array_of(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json compiler_tree(const CompilerInfo& compiler) {
  return {{"id", compiler.id}, {"version", compiler.version}};
}

Json device_tree(const DeviceInfo& device) {
  return {{"id", device.id},         {"kind", device.kind},
          {"name", device.name},     {"platform", device.platform},
          {"driver", device.driver}, {"compilers", array_of(device.compilers, compiler_tree)}};
}

Json absence_tree(const Absence& absence) { return {{"id", absence.id}, {"reason", absence.reason}}; }

Json kernel_tree(const KernelNote& note) {
  return {{"variant", note.variant},
          {"device", note.device},
          {"toolchain", note.toolchain},
          {"compiler", note.compiler},
          {"warnings", note.warnings}};
}

Json environment_tree(const Run& run) {
  const Environment& environment = run.environment;
  Json compilers = Json::array();
  const auto add = [&](const CompilerInfo& compiler) {
    const Json entry = compiler_tree(compiler);
    if (std::find(compilers.begin(), compilers.end(), entry) == compilers.end()) compilers.push_back(entry);
  };
  for (const CompilerInfo& compiler : environment.compilers) add(compiler);
  for (const KernelNote& note : run.kernels) add({note.toolchain, note.compiler});
  for (const DeviceInfo& device : environment.devices) {
    for (const CompilerInfo& compiler : device.compilers) add(compiler);
  }
  return {{"pixparity", environment.release},
          {"command", environment.command},
          {"seed", environment.seed},
          {"system", environment.system},
          {"started", environment.started},
          {"seconds", environment.seconds},
          {"devices", array_of(environment.devices, device_tree)},
          {"compilers", compilers},
          {"absent", array_of(environment.absent, absence_tree)}};
}

Json sample_tree(const WrongSample& sample) {
  return {{"plane", sample.plane},
          {"x", sample.x},
          {"y", sample.y},
          {"channel", sample.channel},
          {"type", name_of(sample.type)},
          {"expected", sample.expected},
          {"actual", sample.actual}};
}

Json diff_tree(const Diff& diff) {
  Json tree{
      {"samples", diff.samples}, {"total_samples", diff.total_samples}, {"unexplained", diff.unexplained}};
  if (diff.first) tree["first"] = sample_tree(*diff.first);
  if (diff.first_unexplained) tree["first_unexplained"] = sample_tree(*diff.first_unexplained);
  if (diff.unexplained_by_sampling) tree["unexplained_by_sampling"] = true;
  if (!diff.accept.empty()) tree["accept"] = diff.accept;
  if (diff.plain_frame) tree["plain_frame"] = true;
  tree["findings"] = array_of(diff.findings, [](const Finding& finding) {
    return Json{{"kind", finding.kind}, {"text", finding.text}, {"share", finding.share}};
  });
  tree["statistics"] = diff.statistics;
  return tree;
}

Json size_tree(Size size) { return {{"width", size.width}, {"height", size.height}}; }

// More digits than this are noise.
double five_digits(double value) { return std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr); }

Json speed_tree(const Speed& speed) {
  Json tree{{"seconds", five_digits(speed.seconds)},
            {"gpx_per_s", five_digits(speed.gpx_per_s)},
            {"gb_per_s", five_digits(speed.gb_per_s)},
            {"spread", five_digits(speed.spread)},
            {"samples", speed.samples}};
  if (speed.of_copy != 0) tree["of_copy"] = five_digits(speed.of_copy);
  if (speed.compile_seconds != 0) tree["compile_seconds"] = five_digits(speed.compile_seconds);
  if (speed.frame) tree["frame"] = size_tree(*speed.frame);
  return tree;
}

Json excerpt_tree(const Excerpt& excerpt) {
  const Shape& shape = excerpt.expected.shape;
  return {{"plane", excerpt.expected.name},
          {"frame", size_tree(excerpt.frame)},
          {"x", excerpt.x},
          {"y", excerpt.y},
          {"width", shape.width},
          {"height", shape.height},
          {"channels", shape.channels},
          {"type", name_of(shape.type)},
          {"cell", excerpt.cell_px},
          {"overview", excerpt.overview},
          {"expected", fmt::format("{:02x}", fmt::join(excerpt.expected.bytes, ""))},
          {"actual", fmt::format("{:02x}", fmt::join(excerpt.actual.bytes, ""))}};
}

Json key_tree(const Result& result) {
  Json tree{{"case", result.case_name},      {"device", result.device},   {"variant", result.variant},
            {"toolchain", result.toolchain}, {"options", result.options}, {"memory", result.memory}};
  if (!result.timing.empty()) tree["timing"] = result.timing;
  if (result.threads != 0) tree["threads"] = result.threads;
  return tree;
}

Json result_tree(const Result& result) {
  Json tree = key_tree(result);
  tree["verdict"] = name_of(result.verdict);
  if (result.speed) tree.update(speed_tree(*result.speed));
  if (!result.compared.empty()) tree["compared"] = result.compared;
  if (!result.reason.empty()) tree["reason"] = result.reason;
  if (result.diff) tree["diff"] = diff_tree(*result.diff);
  if (!result.sanitizer.empty()) tree["sanitizer"] = result.sanitizer;
  if (const auto& count = result.tolerated)
    tree[name_of(count->leeway)] = {{"samples", count->samples}, {"total_samples", count->total_samples}};
  if (result.tolerated && result.tolerated->leeway == Leeway::tolerance)
    tree["tolerance"]["largest_error"] = result.tolerated->largest_error;
  if (result.smallest) tree["smallest"] = size_tree(*result.smallest);
  if (!result.saved_folder.empty()) tree["saved"] = result.saved_folder;
  if (!result.cause.empty()) tree["cause"] = result.cause;
  if (result.accepted) tree["accepted"] = true;
  if (result.excerpt) tree["excerpt"] = excerpt_tree(*result.excerpt);
  return tree;
}

Json origin_tree(const RunOrigin& origin) {
  return {{"name", origin.name},       {"pixparity", origin.release}, {"command", origin.command},
          {"seed", origin.seed},       {"system", origin.system},     {"started", origin.started},
          {"seconds", origin.seconds}, {"devices", origin.devices},   {"causes", origin.causes},
          {"notes", origin.notes}};
}

Json environment_change_tree(const EnvironmentChange& change) {
  return {{"what", change.what}, {"old", change.before}, {"new", change.after}};
}

Json verdict_change_tree(const RowChange& row) {
  Json tree = key_tree(row.latest());
  tree["old"] = row.before ? name_of(row.before->verdict) : "absent";
  tree["new"] = row.after ? name_of(row.after->verdict) : "absent";
  if (row.after && !row.after->reason.empty()) tree["reason"] = row.after->reason;
  return tree;
}

Json speed_change_tree(const RowChange& row) {
  Json tree = key_tree(row.latest());
  tree.update({{"old", row.before->speed->gpx_per_s},
               {"new", row.after->speed->gpx_per_s},
               {"ratio", five_digits(row.speed_ratio())},
               {"noise", five_digits(row.noise())}});
  return tree;
}

Json probe_tree(const Probe& probe) {
  return {{"device", probe.device},
          {"toolchain", probe.toolchain},
          {"version", probe.version},
          {"options", probe.options},
          {"verdict", name_of(probe.verdict)}};
}

Json cause_tree(const Cause& cause) {
  Json tree{{"id", cause.id},
            {"subject", cause.subject},
            {"attribution", cause.attribution},
            {"right_spellings", cause.right_spellings}};
  if (!cause.saved_folder.empty()) tree["saved"] = cause.saved_folder;
  if (!cause.other_shapes.empty()) tree["other_shapes"] = cause.other_shapes;
  if (!cause.instructions.empty()) tree["instructions"] = cause.instructions;
  tree["probes"] = array_of(cause.probes, probe_tree);
  return tree;
}

Json attempt_tree(const Attempt& attempt) {
  Json tree{{"device", attempt.device}, {"subject", attempt.subject->name}};
  if (const PlantedFault* fault = attempt.fault) {
    tree["planted"] = {{"name", fault->name},
                       {"class", fault->fault_class},
                       {"description", fault->description},
                       {"kind", fault->kind}};
  }
  tree.update({{"outcome", attempt.outcome()}, {"cases", attempt.cases}, {"mismatches", attempt.mismatches}});
  if (attempt.shown) tree["shown"] = result_tree(*attempt.shown);
  return tree;
}

Json stored_plane_tree(const StoredPlane& plane) {
  Json channels = Json::object();
  for (const Channel& channel : plane.channels) {
    channels[channel.name] = array_of(channel.samples, [](const Sample& sample) { return spell(sample); });
  }
  return {{"bytes", plane.bytes},
          {"pixels", plane.pixels},
          {"rows", plane.rows},
          {"row_align", plane.row_align},
          {"stride_ratio", spell(plane.stride_ratio)},
          {"channels", channels}};
}

Json example_tree(const Example& example) {
  Json tree{{"bytes", fmt::format("{:02x}", fmt::join(example.bytes, " "))}};
  for (const auto& [channel, samples] : example.samples) tree[channel] = samples;
  return tree;
}

Json format_tree(const Format& format) {
  return {{"name", format.name},
          {"aliases", format.aliases},
          {"description", format.description},
          {"source", format.source},
          {"planes", array_of(format.planes, stored_plane_tree)},
          {"examples", array_of(format.examples, example_tree)}};
}

Json path_tree(const std::filesystem::path& path) { return path.string(); }

Json plane_tree(const Plane& plane) {
  return {{"name", plane.name},
          {"width", plane.shape.width},
          {"height", plane.shape.height},
          {"channels", plane.shape.channels},
          {"type", name_of(plane.shape.type)}};
}

}  // namespace

std::string json_document(const Json& fields) {
  Json tree{{"schema", result_schema}};
  tree.update(fields);
  return dump(tree, 2) + "\n";
}

// A result to a line: small, and fit for grep and diff.
std::string run_json(const Run& run) {
  Json summary;
  for (const std::string_view name : Names<Verdict>::names)
    summary[std::string(name)] = run.count(parse_name<Verdict>(name));
  Json head{{"environment", environment_tree(run)},
            {"summary", summary},
            {"kernels", array_of(run.kernels, kernel_tree)},
            {"causes", array_of(run.causes, cause_tree)},
            {"notes", run.notes}};
  if (!run.missing.empty()) head["missing"] = run.missing;
  if (!run.coverage.empty()) head["coverage"] = run.coverage;
  if (!run.origins.empty()) head["runs"] = array_of(run.origins, origin_tree);
  std::string text = json_document(head);
  text.resize(text.rfind("\n}"));
  text += ",\n  \"results\": [";
  for (const Result& result : run.results) {
    text += &result == run.results.data() ? "\n    " : ",\n    ";
    text += dump(result_tree(result), -1);
  }
  return text + "\n  ]\n}\n";
}

std::string changes_json(const Changes& changes) {
  const Json summary{{"worse", changes.is_worse()},
                     {"still_passing", changes.still_passing},
                     {"still_failing", changes.still_failing},
                     {"new_passes", changes.new_passes}};
  return json_document({{"summary", summary},
                        {"environment", array_of(changes.environment, environment_change_tree)},
                        {"new_failures", array_of(changes.new_failures, verdict_change_tree)},
                        {"fixed", array_of(changes.fixed, verdict_change_tree)},
                        {"lost_passes", array_of(changes.lost_passes, verdict_change_tree)},
                        {"lost_failures", array_of(changes.lost_failures, verdict_change_tree)},
                        {"slower", array_of(changes.slower, speed_change_tree)},
                        {"faster", array_of(changes.faster, speed_change_tree)}});
}

std::string valid_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  return Json::parse(dump(text, -1)).get<std::string>();
}

std::string devices_json(const Inventory& inventory) {
  return json_document({{"devices", array_of(inventory.devices, device_tree)},
                        {"absent", array_of(inventory.absent, absence_tree)}});
}

std::string formats_json(std::span<const Format> formats) {
  return json_document({{"formats", array_of(formats, format_tree)}});
}

std::string selftest_json(const Run& run, std::span<const Attempt> attempts) {
  const Score score = score_of(attempts);
  const Json summary{{"planted", score.planted},   {"caught", score.caught},   {"named", score.named},
                     {"controls", score.controls}, {"flagged", score.flagged}, {"skipped", score.skipped}};
  return json_document({{"environment", environment_tree(run)},
                        {"summary", summary},
                        {"attempts", array_of(attempts, attempt_tree)}});
}

std::string files_json(std::span<const std::filesystem::path> files) {
  return json_document({{"files", array_of(files, path_tree)}});
}

std::string exports_json(std::size_t builds, const std::filesystem::path& cache,
                         std::span<const std::string> notes) {
  return json_document(
      {{"builds", builds}, {"cache", path_tree(cache)}, {"notes", std::vector(notes.begin(), notes.end())}});
}

std::string computation_json(const Computation& computation) {
  return json_document({{"operation", computation.operation},
                        {"device", device_tree(computation.device)},
                        {"variant", computation.variant},
                        {"frames", computation.frames},
                        {"planes", array_of(computation.planes, plane_tree)},
                        {"files", array_of(computation.files, path_tree)},
                        {"notes", computation.notes}});
}

}  // namespace pixparity
