#include "verify/hunt/case_file.h"

#include <fmt/format.h>

#include <set>

#include "verify/failure/case_file.h"
#include "verify/hunt/flaws.h"
#include "verify/hunt/notation.h"

namespace pixparity::hunt {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_saved_items = 4096;

// The largest u64s are written as negative numbers.
std::string sample_yaml(const Field& field, const Column& column) {
  std::vector<std::string> runs;
  for (const BitRun& run : field.runs) runs.push_back(fmt::format("[{}, {}]", run.offset_bits, run.bits));
  std::vector<std::int64_t> values;
  for (const Word word : column) values.push_back(value_as(field.type(), word));
  return fmt::format("    - {{signed: {}, {}bits: [{}], values: [{}]}}\n", field.has_sign,
                     field.is_uniform ? "uniform: true, " : "", fmt::join(runs, ", "),
                     fmt::join(values, ", "));
}

bool flag_at(const YamlNode& node, std::string_view key) {
  return node.find(key) != nullptr && node.at(key).boolean();
}

void read_sample(const YamlNode& node, Specimen& specimen) {
  node.allow_keys({"signed", "uniform", "bits", "values"});
  Field field{.has_sign = node.at("signed").boolean(), .is_uniform = flag_at(node, "uniform")};
  for (const YamlNode& run : node.at("bits").items(1, 32)) {
    const std::vector<YamlNode>& pair = run.items(2, 2);
    field.runs.push_back({static_cast<int>(pair[0].integer(0, 8 * max_group_bytes)),
                          static_cast<int>(pair[1].integer(1, 64))});
  }
  if (field.bits() > 64) node.fail("a sample has at most 64 bits");
  const bool has_sign = field.has_sign || field.bits() == 64;
  const auto high = static_cast<std::int64_t>(low_mask(field.bits() - (has_sign ? 1 : 0)));
  Column column;
  for (const YamlNode& value : node.at("values").items(1, max_saved_items))
    column.push_back(value.integer(has_sign ? -high - 1 : 0, high));
  if (specimen.items == 0) specimen.items = column.size();
  if (column.size() != specimen.items)
    node.fail(fmt::format("this sample has {} values, for {} items", column.size(), specimen.items));
  specimen.routine.samples.push_back(std::move(field));
  specimen.columns.push_back(std::move(column));
}

Specimen read_specimen(const YamlNode& node) {
  node.allow_keys({"expression", "store", "statements", "ptx", "items", "load", "group_bytes", "samples"});
  Specimen specimen{.items = node.find("items")
                                 ? static_cast<std::size_t>(node.at("items").integer(1, max_saved_items))
                                 : 0};
  Routine& routine = specimen.routine;
  for (const YamlNode& sample : node.at("samples").items(specimen.items == 0 ? 1 : 0, 128))
    read_sample(sample, specimen);
  routine.is_ptx = flag_at(node, "ptx");
  const auto read = [&](const YamlNode& text) {
    Node root = parsed(text, [&](const auto& words) { return parse_notation(words, routine.samples); });
    if (const std::string flaw = flaw_within(root, routine.is_ptx); !flaw.empty()) text.fail(flaw);
    return root;
  };
  if (node.find("expression")) {
    routine.body.operands.push_back(
        {Op::store, parsed(node.at("store"), parse_name<Type>), 0, {read(node.at("expression"))}});
  } else {
    for (const YamlNode& statement : node.at("statements").items()) {
      if (!routine.body.operands.emplace_back(read(statement)).is_statement())
        statement.fail("a value is no statement; put it in store.u32(...), or after v0:u32 =");
    }
  }
  routine.load = parsed(node.at("load"), parse_name<Load>);
  routine.group_bytes = static_cast<int>(node.at("group_bytes").integer(1, max_group_bytes));
  if (const std::string flaw = flaw_of(specimen); !flaw.empty()) node.fail(flaw);
  return specimen;
}

std::set<fs::path> case_files_at(const fs::path& path) {
  // A stream is left alone, since it can be read only once.
  std::error_code ignored;
  if (fs::is_regular_file(case_file_at(path), ignored)) return {case_file_at(path)};
  std::set<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied, ignored)) {
    if (entry.path().filename() == case_file_name && entry.is_regular_file(ignored))
      files.insert(entry.path());
  }
  return files;
}

}  // namespace

std::string case_yaml(const SavedProgram& saved) {
  const Routine& routine = saved.specimen.routine;
  std::string text =
      fmt::format("version: {}\nname: {}\ndevice: {}\ntoolchain: {}\nprogram:\n{}  statements:\n",
                  case_file_version, yaml_quoted(saved.name), yaml_quoted(saved.device_selector),
                  yaml_quoted(saved.toolchain), routine.is_ptx ? "  ptx: true\n" : "");
  for (const Node& statement : routine.body.operands)
    text += fmt::format("    - {}\n", yaml_quoted(notation_of(statement)));
  text += fmt::format("  items: {}\n  load: {}\n  group_bytes: {}\n  samples:{}\n", saved.specimen.items,
                      name_of(routine.load), routine.group_bytes, routine.samples.empty() ? " []" : "");
  for (std::size_t i = 0; i < routine.samples.size(); ++i)
    text += sample_yaml(routine.samples[i], saved.specimen.columns[i]);
  return text;
}

std::vector<SavedProgram> load_programs(const fs::path& path) {
  std::vector<SavedProgram> programs;
  const std::set<fs::path> files = case_files_at(path);
  for (const fs::path& file : files) {
    const YamlNode root = read_case_file(file);
    if (root.find("program") == nullptr) continue;
    root.allow_keys({"version", "name", "device", "toolchain", "program"});
    static_cast<void>(root.at("version").integer(1, case_file_version));
    const std::string& name = root.at("name").text();
    programs.push_back({name.starts_with("hunt/") ? name : "hunt/" + name, read_specimen(root.at("program")),
                        root.at("device").text(), root.at("toolchain").text()});
  }
  if (!programs.empty() && programs.size() != files.size())
    throw InputError(
        fmt::format("{} also holds cases that are not from hunt; replay those one by one", path.string()));
  return programs;
}

}  // namespace pixparity::hunt
