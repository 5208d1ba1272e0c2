#include "backends/gpu/depack_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "common/format/lowering.h"

namespace pixparity {
namespace {

int channel_bytes(const Channel& channel, int groups) {
  return groups * channel.count() * sample_bytes(channel.type());
}

std::string byte_expression(const std::vector<Gather>& gathers) {
  std::vector<std::string> terms;
  for (const Gather& gather : gathers) {
    std::string term = fmt::format("b[{}]", gather.byte);
    if (gather.shift != 0) term = fmt::format("({} >> {})", term, gather.shift);
    if (gather.shift + gather.bits < 8) term = fmt::format("({} & {:#x})", term, (1 << gather.bits) - 1);
    if (gather.place != 0) term = fmt::format("({} << {})", term, gather.place);
    terms.push_back(std::move(term));
  }
  return fmt::format("{}", fmt::join(terms, " | "));
}

// Gathers that come from one input word and move the same distance share a shift and a mask.
std::string word_expression(const StoredPlane& plane, const Channel& channel, int word) {
  const int size = sample_bytes(channel.type());
  std::map<std::pair<int, int>, std::uint32_t> masks;
  for (int lane = 0; lane < 4 / size; ++lane) {
    for (const Gather& gather : lower_sample(plane, channel, word * 4 / size + lane)) {
      const int from = gather.byte % 4 * 8 + gather.shift;
      const int to = lane * size * 8 + gather.place;
      masks[{gather.byte / 4, to - from}] |= ((1U << gather.bits) - 1) << to;
    }
  }
  std::vector<std::string> terms;
  for (const auto& [origin, mask] : masks) {
    const auto [index, distance] = origin;
    std::string term = fmt::format("w[{}]", index);
    if (distance != 0) term = fmt::format("({} {} {})", term, distance > 0 ? "<<" : ">>", std::abs(distance));
    terms.push_back(mask == ~0U ? term : fmt::format("({} & {:#010x}U)", term, mask));
  }
  return fmt::format("{}", fmt::join(terms, " | "));
}

}  // namespace

std::string group_source(const DepackStep& step) {
  const StoredPlane& plane = step.plane;
  std::string text =
      fmt::format("// Generated from the format {}.\n#define GROUP_BYTES {}\n#define GROUP_PX {}\n",
                  step.format_name, plane.bytes, plane.pixels);
  for (std::size_t c = 0; c < max_step_outputs; ++c) {
    text += fmt::format("#define GROUP_SAMPLES_{} {}\n", c,
                        c < plane.channels.size() ? plane.channels[c].count() : 0);
  }
  text += "\nDEVICE void depack_group(GLOBAL const u8* b, int group, Row row) {\n";
  for (std::size_t c = 0; c < plane.channels.size(); ++c) {
    const Channel& channel = plane.channels[c];
    for (int i = 0; i < channel.count(); ++i) {
      text +=
          fmt::format("  PUT(row.out{}, {}, group * {} + {}, {})  // {}{}\n", c, sample_bytes(channel.type()),
                      channel.count(), i, byte_expression(lower_sample(plane, channel, i)), channel.name, i);
    }
  }
  return text + "}\n";
}

int unit_groups(const StoredPlane& plane) {
  for (int groups = 1;; groups *= 2) {
    int out_bytes = 0;
    bool whole_words = groups * plane.bytes % 4 == 0;
    for (const Channel& channel : plane.channels) {
      out_bytes += channel_bytes(channel, groups);
      whole_words = whole_words && channel_bytes(channel, groups) % 4 == 0;
    }
    if (whole_words && (out_bytes >= 16 || groups * plane.bytes >= 64)) return groups;
  }
}

std::string unit_source(const StoredPlane& plane, Size block, int most_bytes) {
  const int groups = unit_groups(plane);
  std::string decode;
  std::string flush;
  std::vector<std::string> aligned;
  int shared_words = 0;
  for (std::size_t c = 0; c < plane.channels.size(); ++c) {
    const Channel& channel = plane.channels[c];
    const int words = channel_bytes(channel, groups) / 4;
    const std::string target = fmt::format("row.out{}, {}", c, sample_bytes(channel.type()));
    decode += fmt::format("  const u32 out{}[{}] = {{  // {}.\n", c, words, channel.name);
    for (int word = 0; word < words; ++word)
      decode += fmt::format("      {},\n", word_expression(plane, channel, word));
    decode += "  };\n";

    const bool one_store = words == 1 || words == 2 || words == 4;
    if (one_store || (shared_words + words * block.width) * block.height * 4 > most_bytes) {
      decode += fmt::format("  store_words(address_of({}, unit * {}), out{}, {});\n", target,
                            groups * channel.count(), c, words);
      aligned.push_back(fmt::format("output_aligned({}, ACCESS_BYTES({}))", target, words));
    } else {
      decode += fmt::format("  share_words(shared + {}, out{}, {});\n", shared_words, c, words);
      flush += fmt::format("  store_shared({}, shared + {}, {}, units);\n", target, shared_words, words);
      aligned.push_back(fmt::format("output_aligned({}, 16)", target));
      shared_words += words * block.width;
    }
  }
  return fmt::format(
      "#define UNIT_GROUPS {}\n#define UNIT_WORDS {}\n#define ROW_SHARED_WORDS {}\n\n"
      "DEVICE bool outputs_aligned(Row row) {{\n  return {};\n}}\n\n"
      "DEVICE void depack_unit(const u32* w, int unit, Row row, LOCAL u32* shared) {{\n{}}}\n\n"
      "DEVICE void store_shared_channels(Row row, LOCAL const u32* shared, Units units) {{\n{}}}\n",
      groups, groups * plane.bytes / 4, shared_words, fmt::join(aligned, " &&\n         "), decode, flush);
}

int piece_groups(const Channel& channel) { return 16 / std::gcd(channel_bytes(channel, 1), 16); }

std::string piece_source(const PackedChannel& packed) {
  const StoredPlane& plane = packed.plane;
  const Channel& channel = plane.channels.at(0);
  const int groups = piece_groups(channel);
  const std::size_t most_gathers = std::ranges::max(channel.samples, {}, &Sample::size).size();
  std::string table;
  for (int i = 0; i < channel.count(); ++i) {
    std::vector<Gather> gathers = lower_sample(plane, channel, i);
    // A gather that is repeated changes nothing.
    gathers.resize(most_gathers, Gather(gathers[0]));
    table += "   ";
    for (const Gather& gather : gathers)
      table += fmt::format(" GATHER({}, {}, {}, {}),", gather.byte, gather.shift, gather.bits, gather.place);
    table += fmt::format("  // {}{}\n", channel.name, i);
  }
  std::string decode;
  for (int word = 0; word < channel_bytes(channel, groups) / 4; ++word)
    decode += fmt::format("  out[{}] = {};\n", word, word_expression(plane, channel, word));
  return fmt::format(
      "// Generated from the format {}.\n#define GROUP_BYTES {}\n#define GROUP_SAMPLES {}\n"
      "#define PIECE_GROUPS {}\n#define SAMPLE_GATHERS {}\n\nTABLE u32 gathers[] = {{\n{}}};\n\n"
      "DEVICE void depack_piece(const u32* w, u32* out) {{\n{}}}\n",
      packed.format_name, plane.bytes, channel.count(), groups, most_gathers, table, decode);
}

}  // namespace pixparity
