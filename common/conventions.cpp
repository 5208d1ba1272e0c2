#include "common/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "common/format/frame.h"
#include "common/text.h"

namespace pixparity {
namespace {

double parse_number(std::string_view flag, std::string_view text, std::string_view choices) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number))
    throw InputError(fmt::format("--{} is '{}'; it must be {}", flag, text, choices));
  return number;
}

void declare_edge(Conventions& conventions, const std::string& value) {
  conventions.edge = value == "ignore" ? EdgeRule::ignored
                     : value == "copy" ? EdgeRule::copied
                                       : EdgeRule::constant;
  if (conventions.edge == EdgeRule::constant)
    conventions.edge_value = parse_number("edge", value, "ignore, copy or a number");
}

void declare_scale(Conventions& conventions, const std::string& value) {
  constexpr int most = 1 << 16;
  const std::size_t slash = value.find('/');
  const auto times = parse_integer("the N of --scale N/D", value.substr(0, slash), -most, most);
  const auto over = slash == std::string::npos
                        ? 1
                        : parse_integer("the D of --scale N/D", value.substr(slash + 1), 1, most);
  if (times == 0) throw InputError("--scale cannot be 0");
  conventions.scale_times = static_cast<int>(times / std::gcd(times, over));
  conventions.scale_over = static_cast<int>(over / std::gcd(times, over));
}

void declare_tolerance(Conventions& conventions, const std::string& value) {
  constexpr std::string_view choices = "a number from 0 up, such as 1, 0.001 or 4ulp";
  conventions.counts_ulps = value.ends_with("ulp");
  conventions.tolerance =
      parse_number("tolerance", value.substr(0, value.size() - (conventions.counts_ulps ? 3 : 0)), choices);
  if (conventions.tolerance < 0)
    throw InputError(fmt::format("--tolerance is '{}'; it must be {}", value, choices));
}

bool is_second(std::string_view flag, std::array<std::string_view, 2> choices, const std::string& value) {
  return index_of_name(flag, choices, value) == 1;
}

}  // namespace

void declare(Conventions& conventions, const Declaration& declaration) {
  const std::string& flag = declaration.first;
  const std::string value = lower_case(trim(declaration.second));
  if (flag == "border") {
    conventions.is_padded = index_of_name("border", std::array<std::string_view, 1>{"padded"}, value) == 0;
  } else if (flag == "edge") {
    declare_edge(conventions, value);
  } else if (flag == "scale") {
    declare_scale(conventions, value);
  } else if (flag == "offset-by") {
    conventions.offset = static_cast<int>(parse_integer("--offset-by", value, -max_side_px, max_side_px));
  } else if (flag == "round") {
    conventions.rounding = parse_name<Rounding>(value);
  } else if (flag == "justify") {
    conventions.is_left_justified = is_second("justification", {"right", "left"}, value);
  } else if (flag == "out-type") {
    conventions.gives_floats = is_second("output type", {"u8", "f32"}, value);
    conventions.gives_bytes = !conventions.gives_floats;
  } else if (flag == "plane") {
    conventions.only_plane = value;
  } else if (flag == "ignore-channel") {
    for (const std::string& channel : split(value, ','))
      conventions.ignored_channels |= 1 << parse_integer("--ignore-channel", channel, 0, max_channels - 1);
  } else if (flag == "tolerance") {
    declare_tolerance(conventions, value);
  } else if (flag == "min-size" || flag == "max-size") {
    (flag == "min-size" ? conventions.min_size : conventions.max_size) = parse_size(value);
  } else {
    throw InputError(fmt::format("'{}' is no convention", flag));
  }
  if (conventions.min_size.width > conventions.max_size.width ||
      conventions.min_size.height > conventions.max_size.height)
    throw InputError("--min-size is larger than --max-size");
}

std::vector<Declaration> declarations_of(const Conventions& conventions) {
  const Conventions usual;
  std::vector<Declaration> all;
  const auto add = [&](bool is_declared, const char* flag, std::string value) {
    if (is_declared) all.emplace_back(flag, std::move(value));
  };
  const auto spelled = [](Size size) { return fmt::format("{}x{}", size.width, size.height); };
  std::vector<int> channels;
  for (int channel = 0; channel < max_channels; ++channel) {
    if ((conventions.ignored_channels >> channel & 1) != 0) channels.push_back(channel);
  }
  add(conventions.is_padded, "border", "padded");
  add(conventions.edge == EdgeRule::ignored, "edge", "ignore");
  add(conventions.edge == EdgeRule::copied, "edge", "copy");
  add(conventions.edge == EdgeRule::constant, "edge", fmt::format("{}", conventions.edge_value));
  add(conventions.scale_times != conventions.scale_over, "scale",
      fmt::format("{}/{}", conventions.scale_times, conventions.scale_over));
  add(conventions.offset != 0, "offset-by", std::to_string(conventions.offset));
  add(conventions.rounding != usual.rounding, "round", name_of(conventions.rounding));
  add(conventions.is_left_justified, "justify", "left");
  add(conventions.gives_bytes, "out-type", "u8");
  add(conventions.gives_floats, "out-type", "f32");
  add(!conventions.only_plane.empty(), "plane", conventions.only_plane);
  add(!channels.empty(), "ignore-channel", fmt::format("{}", fmt::join(channels, ",")));
  add(conventions.tolerance != 0, "tolerance",
      fmt::format("{}{}", conventions.tolerance, conventions.counts_ulps ? "ulp" : ""));
  add(conventions.min_size != usual.min_size, "min-size", spelled(conventions.min_size));
  add(conventions.max_size != usual.max_size, "max-size", spelled(conventions.max_size));
  return all;
}

double number_of(SampleType type, std::int64_t sample) {
  return type == SampleType::f32 ? float_of(sample) : static_cast<double>(sample);
}

std::int64_t sample_for(SampleType type, double number) {
  if (type == SampleType::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  const double values = std::ldexp(1, 8 * sample_bytes(type));
  const double least = type == SampleType::s16 || type == SampleType::s32 ? -values / 2 : 0;
  return static_cast<std::int64_t>(std::clamp(number, least, least + values - 1));
}

double error_between(SampleType type, std::int64_t expected, std::int64_t actual, bool in_ulps) {
  if (expected == actual) return 0;
  const double error = std::abs(number_of(type, expected) - number_of(type, actual));
  if (!std::isfinite(error)) return INFINITY;
  if (!in_ulps || type != SampleType::f32) return error;
  const auto ordinal = [](std::int64_t bits) { return bits >= 0x80000000 ? 0x80000000 - bits : bits; };
  return static_cast<double>(std::abs(ordinal(expected) - ordinal(actual)));
}

bool Conventions::tolerates(SampleType type, std::int64_t expected, std::int64_t actual) const {
  return expected == actual ||
         (tolerance != 0 && error_between(type, expected, actual, counts_ulps) <= tolerance);
}

SampleType parse_sample_type(std::string_view text) {
  const std::string name = lower_case(trim(text));
  return parse_name<SampleType>(name == "i16" || name == "i32" ? "s" + name.substr(1) : name);
}

}  // namespace pixparity
