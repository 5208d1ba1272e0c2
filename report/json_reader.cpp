// Saved results back into the result model. Fields that it does not know are a later release's, and are
// ignored.
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/error.h"
#include "common/io/file.h"
#include "report/gzip.h"
#include "report/json.h"
#include "report/json_tree.h"

namespace pixparity {
namespace {

constexpr std::size_t max_json_bytes = std::size_t{256} << 20;
constexpr std::size_t max_json_depth = 32;
constexpr std::size_t max_json_values = 16'000'000;
// The parser looks each key up among those before it.
constexpr std::size_t max_object_keys = 256;

/// One object's fields. An absent one has its type's default, unless it is `required`.
class Fields {
 public:
  Fields(const Json& tree, std::string_view what) : tree_(tree), what_(what) {
    if (!tree.is_object())
      throw InputError(fmt::format("{} must be an object, and is {}", what, tree.type_name()));
  }

  template <class Value = std::string>
  [[nodiscard]] Value get(const char* key) const {
    const auto found = tree_.find(key);
    if (found == tree_.end() || found->is_null()) return {};
    if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>)
      require_fit<Value>(key, *found);
    try {
      return found->get<Value>();
    } catch (const Json::type_error&) {
      throw InputError(fmt::format("\"{}\" in {} cannot be {}", key, what_, found->type_name()));
    }
  }

  [[nodiscard]] std::string required(const char* key) const {
    if (!has(key)) throw InputError(fmt::format("{} lacks \"{}\"", what_, key));
    return get(key);
  }

  [[nodiscard]] bool has(const char* key) const { return tree_.contains(key) && !tree_[key].is_null(); }
  [[nodiscard]] Fields object(const char* key) const {
    if (!has(key)) throw InputError(fmt::format("{} lacks \"{}\"", what_, key));
    return {tree_[key], key};
  }

  template <class Item>
  std::vector<Item> list(const char* key, Item (*read)(const Fields&)) const {
    if (!has(key)) return {};
    if (!tree_[key].is_array()) throw InputError(fmt::format("\"{}\" in {} must be a list", key, what_));
    std::vector<Item> items;
    for (const Json& item : tree_[key])
      items.push_back(read({item, fmt::format("item {} of {}", items.size() + 1, key)}));
    return items;
  }

 private:
  // The library would wrap, truncate, or take true for 1. Only a sample's value, in 64 bits, has a sign.
  template <class Number>
  void require_fit(const char* key, const Json& value) const {
    if (!value.is_number())
      throw InputError(fmt::format("\"{}\" in {} cannot be {}", key, what_, value.type_name()));
    const auto number = value.get<double>();
    const double least = std::is_same_v<Number, std::int64_t> ? -0x1p53 : 0;
    const double past =
        std::is_integral_v<Number> ? std::ldexp(1, std::numeric_limits<Number>::digits) : 1e18;
    const bool is_whole = number == std::floor(number);
    if (number < least || number >= past || (std::is_integral_v<Number> && !is_whole))
      throw InputError(fmt::format("\"{}\" in {} cannot be {}", key, what_, value.dump()));
  }

  const Json& tree_;
  std::string what_;
};

CompilerInfo read_compiler(const Fields& in) { return {in.get("id"), in.get("version")}; }
Absence read_absence(const Fields& in) { return {in.get("id"), in.get("reason")}; }
Finding read_finding(const Fields& in) { return {in.get("kind"), in.get("text"), in.get<double>("share")}; }

DeviceInfo read_device(const Fields& in) {
  return {in.required("id"),  in.get("kind"),   in.get("name"),
          in.get("platform"), in.get("driver"), in.list("compilers", read_compiler)};
}

Environment read_environment(const Fields& in) {
  return {.devices = in.list("devices", read_device),
          .absent = in.list("absent", read_absence),
          .compilers = in.list("compilers", read_compiler),
          .seed = in.get<std::uint64_t>("seed"),
          .command = in.get("command"),
          .system = in.get("system"),
          .started = in.get("started"),
          .seconds = in.get<double>("seconds"),
          .release = in.get("pixparity")};
}

WrongSample read_sample(const Fields& in) {
  return {in.get("plane"),
          in.get<int>("x"),
          in.get<int>("y"),
          in.get<int>("channel"),
          in.has("type") ? parse_name<SampleType>(in.get("type")) : SampleType::s32,
          in.get<std::int64_t>("expected"),
          in.get<std::int64_t>("actual")};
}

Diff read_diff(const Fields& in) {
  Diff diff{in.get<std::size_t>("samples"), in.get<std::size_t>("total_samples"), std::nullopt,
            in.list("findings", read_finding), in.get("statistics")};
  if (in.has("first")) diff.first = read_sample(in.object("first"));
  if (in.has("first_unexplained")) diff.first_unexplained = read_sample(in.object("first_unexplained"));
  diff.unexplained = in.get<std::size_t>("unexplained");
  diff.unexplained_by_sampling = in.get<bool>("unexplained_by_sampling");
  diff.accept = in.get<std::vector<std::string>>("accept");
  diff.plain_frame = in.get<bool>("plain_frame");
  return diff;
}

Size read_size(const Fields& in) { return {in.get<int>("width"), in.get<int>("height")}; }

Speed read_speed(const Fields& in) {
  return {.seconds = in.get<double>("seconds"),
          .gpx_per_s = in.get<double>("gpx_per_s"),
          .gb_per_s = in.get<double>("gb_per_s"),
          .spread = in.get<double>("spread"),
          .of_copy = in.get<double>("of_copy"),
          .compile_seconds = in.get<double>("compile_seconds"),
          .samples = in.get<int>("samples"),
          .frame = in.has("frame") ? std::optional(read_size(in.object("frame"))) : std::nullopt};
}

Plane read_window(const Fields& in, const char* key) {
  Plane plane{in.get("plane"),
              checked_shape(in.get<int>("width"), in.get<int>("height"), in.get<int>("channels"),
                            parse_name<SampleType>(in.required("type")))};
  const std::string digits = in.required(key);
  bool is_sound = digits.size() == 2 * plane.shape.size_bytes();
  for (const char* pair = digits.data(); is_sound && pair != digits.data() + digits.size(); pair += 2)
    is_sound = std::from_chars(pair, pair + 2, plane.bytes.emplace_back(), 16).ptr == pair + 2;
  if (!is_sound)
    throw InputError(fmt::format("\"{}\" in excerpt must be {} bytes in hex", key, plane.shape.size_bytes()));
  return plane;
}

Excerpt read_excerpt(const Fields& in) {
  return {read_size(in.object("frame")),
          in.get<int>("x"),
          in.get<int>("y"),
          read_window(in, "expected"),
          read_window(in, "actual"),
          in.get<int>("cell"),
          in.get<std::vector<std::string>>("overview")};
}

RunOrigin read_origin(const Fields& in) {
  using Names = std::vector<std::string>;
  return {in.get("name"),
          in.get("pixparity"),
          in.get("command"),
          in.get<std::uint64_t>("seed"),
          in.get("system"),
          in.get("started"),
          in.get<double>("seconds"),
          in.get<Names>("devices"),
          in.get<Names>("causes"),
          in.get<Names>("notes")};
}

Result read_result(const Fields& in) {
  Result result{in.required("case"),
                in.required("device"),
                in.get("variant"),
                in.get("toolchain"),
                in.get("options"),
                in.get("memory"),
                parse_name<Verdict>(in.required("verdict")),
                in.get("reason")};
  if (in.has("diff")) result.diff = read_diff(in.object("diff"));
  for (const Leeway leeway : {Leeway::off_by_one, Leeway::sum_order, Leeway::tolerance}) {
    const std::string key = name_of(leeway);
    if (!in.has(key.c_str())) continue;
    const Fields count = in.object(key.c_str());
    result.tolerated = {leeway, count.get<std::size_t>("samples"), count.get<std::size_t>("total_samples"),
                        count.get<double>("largest_error")};
  }
  result.sanitizer = in.get("sanitizer");
  if (in.has("smallest")) result.smallest = read_size(in.object("smallest"));
  result.timing = in.get("timing");
  result.threads = in.get<int>("threads");
  if (in.has("gpx_per_s")) result.speed = read_speed(in);
  result.compared = in.get("compared");
  result.saved_folder = in.get("saved");
  result.cause = in.get("cause");
  result.accepted = in.get<bool>("accepted");
  if (in.has("excerpt")) result.excerpt = std::make_shared<const Excerpt>(read_excerpt(in.object("excerpt")));
  return result;
}

KernelNote read_kernel(const Fields& in) {
  return {in.get("variant"), in.get("device"), in.get("toolchain"), in.get("compiler"), in.get("warnings")};
}

Probe read_probe(const Fields& in) {
  return {in.required("device"), in.get("toolchain"), in.get("version"), in.get("options"),
          parse_name<Verdict>(in.required("verdict"))};
}

Cause read_cause(const Fields& in) {
  return {in.required("id"),
          in.get("subject"),
          in.get("attribution"),
          in.list("probes", read_probe),
          in.get<std::vector<std::string>>("right_spellings"),
          in.get("saved"),
          in.get<std::vector<std::string>>("other_shapes"),
          in.get("instructions")};
}

/// Of the string that opens at `start`; the text's end if it is never closed.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

// The parser would keep the last of two equal keys, and say nothing.
void enter_key(std::vector<std::string_view>& keys, std::string_view key) {
  if (std::ranges::count(keys, key) != 0)
    throw InputError(fmt::format("an object has the key {} twice", key.substr(0, 100)));
  keys.push_back(key);
  if (keys.size() > max_object_keys)
    throw InputError(fmt::format("an object has more than {} keys", max_object_keys));
}

// Before anything is built. The parser's own depth callback takes quadratic time on long lists.
void require_within_limits(std::string_view text) {
  std::array<std::vector<std::string_view>, max_json_depth + 1> keys;
  std::size_t depth = 0;
  std::size_t values = 0;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      const std::size_t start = std::exchange(at, closing_quote(text, at));
      last_string = text.substr(start, at + 1 - start);
    } else if (letter == ':' && !last_string.empty()) {
      enter_key(keys.at(depth), std::exchange(last_string, {}));
    } else if (letter == '[' || letter == '{') {
      if (++depth > max_json_depth)
        throw InputError(fmt::format("it is nested more than {} deep", max_json_depth));
      keys.at(depth).clear();
    } else if ((letter == ']' || letter == '}') && depth > 0) {
      --depth;
    }
    if ((letter == ',' || letter == '[' || letter == '{') && ++values > max_json_values)
      throw InputError(fmt::format("it holds more than {} values", max_json_values));
  }
}

Run read_run(const std::string& text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw InputError("it is UTF-16; save it as UTF-8");
  const std::size_t first = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  if (first == std::string::npos) throw InputError("it is empty");
  // What is not JSON at all gets the parser's message, from its first line.
  if (text[first] == '{' || text[first] == '[') require_within_limits(text);
  const Json tree = Json::parse(text);
  const Fields in(tree, "the document");
  if (!in.has("schema") || !in.has("results"))
    throw InputError(R"(it lacks "schema" or "results"; --json of check, replay, hunt or bench writes both)");
  if (tree["schema"] != result_schema)
    throw InputError(
        fmt::format("its schema is {}, and this release reads {}", tree["schema"].dump(), result_schema));
  Run run{.results = in.list("results", read_result),
          .kernels = in.list("kernels", read_kernel),
          .causes = in.list("causes", read_cause),
          .notes = in.get<std::vector<std::string>>("notes"),
          .origins = in.list("runs", read_origin),
          .missing = in.get("missing"),
          .coverage = in.get("coverage")};
  if (in.has("environment")) run.environment = read_environment(in.object("environment"));
  return run;
}

}  // namespace

Run load_run(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, max_json_bytes);
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("'{}' is not a saved result: {}", path.string(), why));
  };
  try {
    return is_gzip(text) ? read_run(gunzip(text, max_json_bytes)) : read_run(text);
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw refusal(what.substr(what.find("] ") + 2, 200));
  }
}

}  // namespace pixparity
