#include "verify/explain/mismatch.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <numeric>

#include "common/random.h"
#include "common/reference/reference.h"
#include "verify/leeway.h"
#include "verify/oracle.h"

namespace pixparity::explanation {
namespace {

// For each lane.
constexpr std::size_t most_wrong_sites = 2048;
constexpr std::size_t most_right_sites = 1024;

bool has_many_values(std::span<const std::uint8_t> bytes) {
  std::bitset<256> seen;
  const std::size_t step = bytes.size() / 1024 | 1;
  for (std::size_t i = 0; i < bytes.size(); i += step) seen.set(bytes[i]);
  return seen.count() >= 16;
}

std::vector<Mark> mark_wrong(Mismatch& mismatch, const Plane& expected, const Plane& actual) {
  const Shape shape = expected.shape;
  std::vector<Mark> marks(shape.samples() / shape.channels);
  if (expected.bytes == actual.bytes) return marks;
  Errors errors = mismatch.errors;
  std::size_t wrong = 0;
  std::size_t at = 0;
  for (Mark& mark : marks) {
    for (int channel = 0; channel < shape.channels; ++channel, at += sample_bytes(shape.type)) {
      const std::int64_t wanted = load(&expected.bytes[at], shape.type);
      const std::int64_t got = load(&actual.bytes[at], shape.type);
      if (wanted == got || mismatch.is_same(shape.type, wanted, got)) continue;
      mark |= wrong_mark(channel);
      ++wrong;
      errors.least = std::min(errors.least, got - wanted);
      errors.most = std::max(errors.most, got - wanted);
      errors.total_size += static_cast<double>(std::abs(got - wanted));
      errors.bits |= (got ^ wanted) & sample_mask(shape.type);
    }
  }
  mismatch.errors = errors;
  mismatch.wrong_samples += wrong;
  return marks;
}

Region region_of(const Mismatch& mismatch, int plane, bool unwritten) {
  const Shape& shape = mismatch.shape(plane);
  Region region{plane, unwritten, {shape.width, shape.height}, mismatch.marks[plane]};
  region.by_row.resize(shape.height);
  region.by_column.resize(shape.width);
  std::array<std::size_t, 256> by_mark{};
  std::size_t pixel = 0;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x, ++pixel) {
      if (!region.has(pixel)) continue;
      if (region.pixels++ == 0) region.first_pixel = pixel;
      ++region.by_row[y];
      ++region.by_column[x];
      ++by_mark[region.marks[pixel]];
      region.box.add(x, y);
    }
  }
  for (int mark = 0; mark < 256; ++mark) {
    const int counted =
        unwritten ? wrong_channels(mark) & unwritten_channels(mark) : miswritten_channels(mark);
    for (int channel = 0; channel < shape.channels; ++channel)
      region.wrong_by_channel[channel] += (counted >> channel & 1) * by_mark[mark];
  }
  return region;
}

// Each Sobel has weights of 8 in all, and rounds at most 7 times in either of the two orders.
double slack_at(const Mismatch& mismatch, int channel, int x, int y) {
  const Shape& image = mismatch.work.image;
  if (foreign_leeway(mismatch.work) != Leeway::sum_order || image.type != SampleType::f32) return 0;
  const int reach = mismatch.reach_px();
  double largest = 0;
  for (int row = std::max(y - reach, 0); row <= std::min(y + reach, image.height - 1); ++row) {
    for (int column = std::max(x - reach, 0); column <= std::min(x + reach, image.width - 1); ++column) {
      const std::size_t at = row * image.row_bytes() + sizeof(float) * (column * image.channels + channel);
      largest =
          std::max(largest, std::abs(number_of(image.type, load(&mismatch.evidence.input[at], image.type))));
    }
  }
  const auto sums = static_cast<double>(std::ranges::count(mismatch.work.chain, Operation::sobel));
  return std::isfinite(largest) ? largest * std::pow(8, sums) * sums * 14 * 0x1p-24 : 0;
}

Site site_at(const Mismatch& mismatch, Lane lane, int x, int y, double weight) {
  const Plane& actual = mismatch.evidence.actual.planes[lane.plane];
  return {lane,
          x,
          y,
          mismatch.expected_at(lane, x, y),
          actual.get(actual.index(x, y, lane.channel)),
          weight,
          &mismatch,
          slack_at(mismatch, lane.channel, x, y)};
}

// A residual that is true to a wrong median is no fault of its own, so it stands for that median.
Site traced_to_median(const Mismatch& mismatch, const Site& site) {
  if (!mismatch.is_only(Operation::median) || site.lane.plane == 0) return site;
  const Site median = site_at(mismatch, {0, site.lane.channel}, site.x, site.y, site.weight);
  const int input =
      mismatch.evidence.input[mismatch.evidence.expected[0].index(site.x, site.y, site.lane.channel)];
  return site.actual == 127 + (median.actual - input) / 2 && median.actual != median.expected ? median : site;
}

// One at random from each of equal parts, since a fixed step would fall in with a periodic fault.
void draw_wrong_sites(Mismatch& mismatch, Lane lane, Random& random) {
  const Region& region = mismatch.miswritten[lane.plane];
  const std::size_t count = region.wrong_by_channel[lane.channel];
  const std::size_t parts = std::min(count, mismatch.affordable(most_wrong_sites));
  const auto width = static_cast<std::size_t>(region.size.width);
  std::size_t pixel = region.first_pixel;
  std::size_t passed = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t begin = part * count / parts;
    const std::size_t length = (part + 1) * count / parts - begin;
    const std::size_t chosen = begin + (length == 1 || part == 0 ? 0 : random.bits() % length);
    while (passed <= chosen) passed += miswritten_channels(region.marks[pixel++]) >> lane.channel & 1;
    const Site site = site_at(mismatch, lane, static_cast<int>((pixel - 1) % width),
                              static_cast<int>((pixel - 1) / width), static_cast<double>(length));
    mismatch.wrong.push_back(traced_to_median(mismatch, site));
  }
}

void draw_right_sites(Mismatch& mismatch, Lane lane, const Box& within, const Box& without, Random& random) {
  if (within.empty()) return;
  const std::size_t width = within.right - within.left + 1;
  const std::size_t area = width * (within.bottom - within.top + 1);
  const std::size_t draws = std::min(area, mismatch.affordable(most_right_sites));
  const Region& region = mismatch.miswritten[lane.plane];
  for (std::size_t i = 0; i < draws; ++i) {
    const std::size_t pixel = draws == area ? i : random.bits() % area;
    const int x = within.left + static_cast<int>(pixel % width);
    const int y = within.top + static_cast<int>(pixel / width);
    const Mark mark = region.marks[static_cast<std::size_t>(y) * region.size.width + x];
    if (without.contains(x, y) || (mark & (wrong_mark(lane.channel) | unwritten_mark(lane.channel))) != 0)
      continue;
    mismatch.right.push_back(
        site_at(mismatch, lane, x, y, static_cast<double>(area) / static_cast<double>(draws)));
  }
}

}  // namespace

std::span<const std::uint8_t> Site::input() const { return frame->evidence.input; }

bool Site::agrees(std::int64_t predicted, std::int64_t value) const {
  const SampleType type = frame->shape(lane.plane).type;
  const std::int64_t stored = narrowed(predicted, type);
  return frame->is_same(type, stored, value) ||
         (slack != 0 && std::abs(number_of(type, stored) - number_of(type, value)) <= slack);
}

bool Site::holds(Prediction predicted) const {
  if (!predicted) return false;
  return narrowed(*predicted, frame->shape(lane.plane).type) == actual ||
         (agrees(*predicted, actual) && !agrees(*predicted, expected));
}

double weight_of(std::span<const Site> sites) {
  double weight = 0;
  for (const Site& site : sites) weight += site.weight;
  return weight;
}

std::size_t Region::wrong_samples() const {
  return std::accumulate(wrong_by_channel.begin(), wrong_by_channel.end(), std::size_t{0});
}

Mismatch::Mismatch(const Evidence& given)
    : evidence(given), work(given.work), input_varies(has_many_values(given.input)) {
  for (int plane = 0; plane < std::ssize(given.expected); ++plane) {
    marks.push_back(mark_wrong(*this, given.expected[plane], given.actual.planes[plane]));
    for (int channel = 0; channel < shape(plane).channels; ++channel) lanes.push_back({plane, channel});
  }
}

void Mismatch::survey() {
  for (int plane = 0; plane < std::ssize(marks); ++plane) {
    unwritten.push_back(region_of(*this, plane, true));
    miswritten.push_back(region_of(*this, plane, false));
  }
  Random random(1);
  for (const Lane lane : lanes) draw_wrong_sites(*this, lane, random);
  for (std::size_t i = wrong.size(); i > 1; --i) std::swap(wrong[i - 1], wrong[random.bits() % i]);
  for (const Lane lane : lanes) {
    const Region& region = miswritten[lane.plane];
    draw_right_sites(*this, lane, region.box, {}, random);
    draw_right_sites(*this, lane, {0, 0, region.size.width - 1, region.size.height - 1}, region.box, random);
  }
}

std::int64_t Mismatch::expected_at(Lane lane, int x, int y) const {
  const Plane& plane = evidence.expected[lane.plane];
  return load(&plane.bytes[plane.index(x, y, lane.channel) * sample_bytes(plane.shape.type)],
              plane.shape.type);
}

std::int64_t Mismatch::output_stride_bytes(int plane) const {
  const std::vector<std::size_t>& known = evidence.actual.output_strides_bytes;
  return static_cast<std::int64_t>(
      std::max(plane < std::ssize(known) ? known[plane] : 0, shape(plane).row_bytes()));
}

bool Mismatch::is_same(SampleType type, std::int64_t expected, std::int64_t actual) const {
  return same_sample(work, type, expected, actual) ||
         (evidence.is_close && evidence.is_close(type, expected, actual));
}

// A kernel fails in many cases, each of which is explained. A dump is explained once.
bool Mismatch::can_afford(int runs) const {
  constexpr double most_seconds = 3;
  if (!evidence.expected_for) return false;
  const double side = 2 * reach_px() + 1;
  const double reads = runs * side * side * static_cast<double>(evidence.input.size());
  if (!evidence.rerun) return reads <= 1e9;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  return reads <= (runs == 1 ? 1e7 : 1e8) && spent.count() + runs * evidence.actual.seconds <= most_seconds;
}

std::size_t Mismatch::affordable(std::size_t count) const {
  constexpr std::size_t small_side = 2 * max_network_radius + 1;
  const std::size_t side = window_side(work);
  return std::clamp(count * small_side * small_side / (side * side), count / 8, count);
}

bool Mismatch::is_on_border(const Site& site) const {
  return reference::is_near_edge(shape(site.lane.plane), site.x, site.y, reach_px());
}

}  // namespace pixparity::explanation
