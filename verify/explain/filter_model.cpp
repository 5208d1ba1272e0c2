#include "verify/explain/filter_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace pixparity::explanation {
namespace {

int modulo(int value, int period) { return (value % period + period) % period; }

// Empty where the rule gives zero.
std::optional<int> resolve(int position, int length, Edge edge) {
  if ((position >= 0 && position < length) || edge == Edge::next_row) return position;
  if (edge == Edge::zero) return std::nullopt;
  if (edge == Edge::wrap) return modulo(position, length);
  if (edge == Edge::replicate || length == 1) return std::clamp(position, 0, length - 1);
  const int period = edge == Edge::reflect ? 2 * length : 2 * length - 2;
  const int phase = modulo(position, period);
  return phase < length ? phase : period - phase - (edge == Edge::reflect ? 1 : 0);
}

// Puts the bits of floats in IEEE total order, and is its own inverse.
std::int64_t sort_key(std::int64_t value, SampleType type) {
  if (type != SampleType::f32) return value;
  const auto bits = static_cast<std::int32_t>(value);
  return bits < 0 ? bits ^ INT32_MAX : bits;
}

template <class Number>
std::pair<Number, Number> sobel_sums(const std::array<Number, 9>& w, std::pair<Number, Number> weights) {
  const auto [outer, middle] = weights;
  return {outer * (w[2] - w[0]) + middle * (w[5] - w[3]) + outer * (w[8] - w[6]),
          outer * (w[6] - w[0]) + middle * (w[7] - w[1]) + outer * (w[8] - w[2])};
}

std::int64_t magnitude(std::int64_t gradient, Negative rule) {
  if (gradient >= 0 || rule == Negative::kept) return gradient;
  return rule == Negative::negated ? -gradient : 0;
}

std::int64_t root_of_squares(std::int64_t x, std::int64_t y) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(x * x + y * y)));
}

}  // namespace

FilterModel::FilterModel(const Work& given, std::span<const std::uint8_t> bytes)
    : work(&given),
      input{bytes},
      stride_bytes(static_cast<std::int64_t>(given.image.row_bytes())),
      edge(static_cast<Edge>(given.settings.border)),
      radius(given.chain[0] == Operation::median ? given.settings.radius : 1),
      mode(given.settings.mode) {}

bool FilterModel::is_opaque(const Site& site) const {
  const int channels = work->image.channels;
  return work->settings.opaque && channels % 2 == 0 && site.lane.channel == channels - 1;
}

bool FilterModel::gather(const Site& site, int channel, Window& window) const {
  const Shape& shape = work->image;
  const int size = sample_bytes(shape.type);
  const std::int64_t sign = signed_input ? std::int64_t{1} << (8 * size - 1) : 0;
  std::size_t count = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    const std::optional<int> y = resolve(site.y + dy, shape.height, edge);
    for (int dx = -radius; dx <= radius; ++dx) {
      const std::optional<int> x = resolve(site.x + dx, shape.width, edge);
      std::int64_t value = 0;
      if (x && y) {
        const std::uint8_t* bytes =
            input.at(*y * stride_bytes + (std::int64_t{*x} * shape.channels + channel) * size, size);
        if (!bytes) return false;
        value = load(bytes, shape.type);
      }
      window[count++] = (value ^ sign) - sign;
    }
  }
  return true;
}

std::pair<int, int> FilterModel::ranks_of(const Site& site, std::int64_t value) const {
  Window window;
  std::pair ranks(0, 0);
  if (!gather(site, site.lane.channel, window)) return ranks;
  const SampleType type = work->image.type;
  for (const std::int64_t other : std::span(window).first(window_size())) {
    ranks.first += sort_key(other, type) < sort_key(value, type) ? 1 : 0;
    ranks.second += sort_key(other, type) <= sort_key(value, type) ? 1 : 0;
  }
  return ranks;
}

Prediction FilterModel::median(const Site& site) const {
  Window window;
  if (is_opaque(site) || !gather(site, site.lane.channel, window)) return std::nullopt;
  const SampleType type = work->image.type;
  const std::span values = std::span(window).first(window_size());
  const std::int64_t centre = narrowed(values[values.size() / 2], type);
  for (std::int64_t& value : values) value = sort_key(value, type);
  const auto chosen = values.begin() + rank.value_or(window_size() / 2);
  std::nth_element(values.begin(), chosen, values.end());
  const std::int64_t result = narrowed(sort_key(*chosen, type), type);
  return site.lane.plane == 0 ? result : 127 + (result - centre) / 2;
}

std::optional<std::pair<std::int64_t, std::int64_t>> FilterModel::gradient(const Site& site,
                                                                           int channel) const {
  Window window;
  if (!gather(site, channel, window)) return std::nullopt;
  if (work->image.type == SampleType::f32) {
    std::array<float, 9> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = float_of(window[i]);
    const auto [gx, gy] = sobel_sums<float>(values, weights);
    return std::pair(std::bit_cast<std::uint32_t>(gx), std::bit_cast<std::uint32_t>(gy));
  }
  std::array<std::int64_t, 9> values{};
  std::copy_n(window.begin(), values.size(), values.begin());
  const auto [gx, gy] = sobel_sums<std::int64_t>(values, weights);
  if (mode == SobelMode::gradients) return std::pair(gx, gy);
  return std::pair(magnitude(gx, negative_x), magnitude(gy, negative_y));
}

std::int64_t FilterModel::limited(std::int64_t value) const {
  return saturates ? std::min(value, narrowed(-1, work->image.type)) : value;
}

Prediction FilterModel::sobel(const Site& site) const {
  const auto both = gradient(site, site.lane.channel);
  if (!both) return std::nullopt;
  const auto [gx, gy] = *both;
  if (mode == SobelMode::gradients) return site.lane.plane == 0 ? gx : gy;
  if (mode == SobelMode::l1) return limited(gx + gy);
  return limited(mode == SobelMode::l2 ? root_of_squares(gx, gy) : std::max(gx, gy));
}

Prediction FilterModel::rgb_sobel(const Site& site) const {
  const bool mean = mode == SobelMode::rgb_mean;
  if (site.lane.channel == 3) return 255;
  if (site.lane.channel == (mean ? 1 : 2)) return 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const auto both = gradient(site, channel);
    if (!both) return std::nullopt;
    x = mean ? x + both->first : std::max(x, both->first);
    y = mean ? y + both->second : std::max(y, both->second);
  }
  if (mean) return limited((site.lane.channel == 0 ? x : y) / 3);
  if (site.lane.channel == 0) return limited(root_of_squares(x, y));
  return 127 +
         std::lround(std::atan2(static_cast<double>(x), static_cast<double>(y)) * 256 / std::numbers::pi);
}

Prediction FilterModel::operator()(const Site& site) const {
  if (work->chain[0] == Operation::median) return median(site);
  return is_rgb(mode) ? rgb_sobel(site) : sobel(site);
}

}  // namespace pixparity::explanation
