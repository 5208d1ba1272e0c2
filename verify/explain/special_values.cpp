// Floats that differ only where the input has NaNs, infinities, signed zeros or denormals.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/reference/reference.h"
#include "verify/explain/chance.h"
#include "verify/explain/detectors.h"
#include "verify/explain/wording.h"

namespace pixparity::explanation {
namespace {

constexpr std::array<std::string_view, 4> special_names{"NaNs", "infinities", "signed zeros", "denormals"};

/// A bit for each of special_names.
using Specials = unsigned;

Specials special_of(std::int64_t bits) {
  const int kind = std::fpclassify(float_of(bits));
  if (kind == FP_NAN) return 1;
  if (kind == FP_INFINITE) return 2;
  if (bits == 0x80000000) return 4;
  return kind == FP_SUBNORMAL ? 8 : 0;
}

Specials specials_near(const Mismatch& mismatch, const Plane& input, const Site& site) {
  Specials found = 0;
  const int reach = mismatch.reach_px();
  for (int y = site.y - reach; y <= site.y + reach; ++y) {
    for (int x = site.x - reach; x <= site.x + reach; ++x) {
      for (int channel = 0; channel < input.shape.channels; ++channel) {
        if (channel == site.lane.channel || !mismatch.is_built_in())
          found |= special_of(reference::sample_at(input, x, y, channel, mismatch.work.settings.border));
      }
    }
  }
  return found;
}

bool is_right_without(const Mismatch& mismatch, Plane input, Specials removed) {
  for (std::size_t i = 0; i < input.shape.samples(); ++i) {
    if ((special_of(input.get(i)) & removed) != 0)
      input.set(i, std::bit_cast<std::uint32_t>(static_cast<float>(i % 61) + 0.375F));
  }
  const Evidence& given = mismatch.evidence;
  const std::optional<Outcome> outcome = run_again(given, input.bytes, *given.fill);
  if (!outcome) return false;
  const std::vector<Plane> expected = given.expected_for(input.bytes);
  const Evidence again{.work = given.work,
                       .input = input.bytes,
                       .expected = expected,
                       .actual = *outcome,
                       .is_close = given.is_close};
  return !expected.empty() && Mismatch(again).wrong_samples == 0;
}

// With no second run to ask: either right samples often lack such neighbours, or the values say it
// themselves.
bool is_evident(const Mismatch& mismatch, const Plane& input) {
  const auto shows_it = [](const Site& site) {
    return special_of(site.expected) + special_of(site.actual) != 0;
  };
  const auto near = std::ranges::count_if(
      mismatch.right, [&](const Site& site) { return specials_near(mismatch, input, site) != 0; });
  const double share = (static_cast<double>(near) + 1) / (static_cast<double>(mismatch.right.size()) + 1);
  return std::ranges::all_of(mismatch.wrong, shows_it) || is_concentrated(mismatch.wrong.size(), share);
}

}  // namespace

bool detect_special_values(const Mismatch& mismatch, Claims& claims) {
  if (mismatch.work.packed || mismatch.work.image.type != SampleType::f32 || mismatch.wrong.empty() ||
      !claims.empty())
    return false;
  const Plane input{
      "", mismatch.work.image, {mismatch.evidence.input.begin(), mismatch.evidence.input.end()}};
  Specials blamed = 0;
  for (const Site& site : mismatch.wrong) {
    if (mismatch.miswritten[site.lane.plane].size != mismatch.work.size()) return false;
    const Specials near = specials_near(mismatch, input, site);
    if (near == 0) return false;
    blamed |= near;
  }
  const bool can_rerun = mismatch.evidence.rerun && mismatch.evidence.fill && mismatch.evidence.expected_for;
  if (can_rerun ? !is_right_without(mismatch, input, blamed) : !is_evident(mismatch, input)) return false;
  std::vector<std::string> names;
  for (Specials one = 1; const std::string_view name : special_names) {
    if (can_rerun && (blamed & one) != 0 && blamed != one && is_right_without(mismatch, input, blamed & ~one))
      blamed &= ~one;
    if ((blamed & one) != 0) names.emplace_back(name);
    one *= 2;
  }
  claims.push_back(
      {"special-values",
       fmt::format("it differs only on {} in the input{}; that is no fault if your frames hold none",
                   listed(names), can_rerun ? ", and is right once they are replaced" : ""),
       static_cast<double>(mismatch.wrong_samples)});
  return true;
}

}  // namespace pixparity::explanation
