#include "verify/identify/identify.h"

#include <fmt/format.h>

#include <map>

#include "common/format/catalog.h"
#include "common/io/image_file.h"
#include "common/reference/reference.h"
#include "common/text.h"
#include "tests/common/helpers.h"
#include "tests/dumps/specimen.h"
#include "tests/support/random_format.h"
#include "verify/identify/contact_sheet.h"

namespace pixparity {
namespace {

std::string setting(const char* variable, const std::string& fallback) {
  const char* value = std::getenv(variable);
  return value ? value : fallback;
}

std::vector<Plane> depacked(DumpBytes dump, const PackedFrame& frame, std::size_t offset_bytes) {
  return reference::depack(frame, dump.subspan(offset_bytes));
}

/// From 1, the place of the first guess that gives exactly the true samples; past the last if none does.
int place_of_truth(const Specimen& specimen, std::span<const Guess> guesses) {
  const std::vector<Plane> truth = depacked(specimen.bytes, specimen.frame, specimen.offset_bytes);
  const auto is_true = [&](const Guess& guess) {
    const Reading& reading = guess.reading;
    return reading.size == specimen.frame.size &&
           depacked(specimen.bytes, reading.frame(), reading.offset_bytes) == truth;
  };
  return static_cast<int>(std::ranges::find_if(guesses, is_true) - guesses.begin()) + 1;
}

struct Tally {
  int dumps = 0;
  int first = 0;
  int in_three = 0;

  void add(int place) {
    ++dumps;
    first += place == 1 ? 1 : 0;
    in_three += place <= 3 ? 1 : 0;
  }
};

void print_miss(const Specimen& specimen, const Reading& first) {
  const PackedFrame& frame = specimen.frame;
  fmt::print("missed {} {}x{} stride {} offset {} for {} {}x{} stride {} offset {} ({})\n", frame.format.name,
             frame.size.width, frame.size.height, spell(frame.stride), specimen.offset_bytes,
             first.format->name, first.size.width, first.size.height, spell(first.stride), first.offset_bytes,
             fmt::join(specimen.traits, "; "));
}

// docs/files.md publishes a larger run of this test, which the variables ask for.
TEST(Identify, PutsTheTruthInTheFirstThree) {
  const int rounds = std::stoi(setting("PIXPARITY_IDENTIFY_ROUNDS", "1"));
  SpecimenMaker maker(std::stoi(setting("PIXPARITY_IDENTIFY_SEED", "1")),
                      std::stoi(setting("PIXPARITY_IDENTIFY_WIDTH", "80")));
  const std::string frames = source_path("examples/frames");
  std::vector<Plane> photographs;
  for (const std::string& path :
       split(setting("PIXPARITY_IDENTIFY_PHOTOS", fmt::format("{0}/camera.png:{0}/chelsea.png", frames)),
             ':')) {
    photographs.push_back(read_image(path));
    photographs.back().name = std::filesystem::path(path).filename();
    ASSERT_EQ(photographs.back().shape.type, SampleType::u8);
  }
  const std::vector<Format> formats = Catalog().formats();
  std::map<std::string, Tally> tallies;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < formats.size(); ++i) {
      const Plane& photograph = photographs[(round + i) % photographs.size()];
      Specimen specimen = maker.make(photograph, formats[i]);
      specimen.traits.push_back("photograph: " + photograph.name);
      const std::vector<Guess> guesses = identify(specimen.bytes, formats);
      const int place = place_of_truth(specimen, std::span(guesses).first(3));
      if (place > 3) print_miss(specimen, guesses[0].reading);
      tallies["all"].add(place);
      for (const std::string& trait : specimen.traits) tallies[trait].add(place);
    }
  }
  for (const auto& [trait, tally] : tallies) {
    fmt::print("{:<32} {:>4} dumps, first {:5.1f}%, in three {:5.1f}% ({})\n", trait, tally.dumps,
               100.0 * tally.first / tally.dumps, 100.0 * tally.in_three / tally.dumps, tally.in_three);
  }
  EXPECT_GE(tallies["all"].in_three, 0.9 * tallies["all"].dumps);
}

class ExampleDump : public testing::Test {
 protected:
  std::string first_guess(const Hints& hints = {}) const {
    const Guess guess = identify(dump, formats, hints).at(0);
    const Reading& reading = guess.reading;
    return fmt::format("{} {}x{} {} {}", reading.format->name, reading.size.width, reading.size.height,
                       spell(reading.stride), reading.offset_bytes);
  }

  const std::vector<Format> formats = Catalog().formats();
  const std::string whole = contents(source_path("examples/frames/camera_256x256.mono12p"));
  Bytes dump{whole.begin() + 384 * 100, whole.begin() + 384 * 132};
};

TEST_F(ExampleDump, LowBitsTellFormatsWithTheSameHighBytesApart) {
  const std::vector<Plane> planes = reference::depack({Catalog().find("mono12p"), {256, 32}, {}}, dump);
  const Format usual = Catalog().find("mono12packed");
  Format crossed = usual;
  crossed.name = "crossed";
  std::vector<Sample>& samples = crossed.planes[0].channels[0].samples;
  std::swap(samples[0][1], samples[1][1]);
  const std::array pair{usual, crossed};
  for (const Format& format : pair)
    EXPECT_EQ(identify(pack({format, {256, 32}, {}}, planes), pair).at(0).reading.format->name, format.name);
}

TEST_F(ExampleDump, ALongHeaderNeedsItsOffset) {
  dump.insert(dump.begin(), 1000, 7);
  EXPECT_EQ(first_guess({.offset_bytes = 1000}), "mono12p 256x32 384 1000");
}

TEST_F(ExampleDump, TheLastRowMayLackItsPadding) {
  const std::vector<Plane> planes = reference::depack({Catalog().find("mono12p"), {256, 32}, {}}, dump);
  dump = pack({Catalog().find("mono12p"), {256, 32}, {Stride::Kind::bytes, 448}}, planes);
  dump.resize(dump.size() - 64);
  EXPECT_EQ(first_guess(), "mono12p 256x32 448 0");
}

TEST_F(ExampleDump, OfWordsTheBitsInUseAreGivenAndTheNarrowestFormatThatKeepsThem) {
  dump = reference::depack({Catalog().find("mono12p"), {256, 32}, {}}, dump)[0].bytes;
  EXPECT_EQ(first_guess(), "gray12le 256x32 512 0");
  // One hot pixel.
  dump[1001] |= 0x20;
  EXPECT_EQ(first_guess(), "gray14le 256x32 512 0");
  EXPECT_EQ(identify(dump, formats).at(0).word_bits.value().set, 0x2fff);
}

class PhotographDump : public testing::Test {
 protected:
  PhotographDump() {
    const Plane whole = read_image(source_path("examples/frames/chelsea.png"));
    for (int y = 0; y < picture.shape.height; ++y) {
      std::copy_n(&whole.bytes[whole.index(150, 90 + y, 0)], picture.shape.row_bytes(),
                  &picture.bytes[picture.index(0, y, 0)]);
    }
  }

  [[nodiscard]] PackedFrame frame_of(const char* format, const char* stride = "default",
                                     int padding_rows = 0) const {
    return {Catalog().find(format),
            {picture.shape.width, picture.shape.height},
            parse_stride(stride),
            padding_rows};
  }

  [[nodiscard]] Bytes dump_of(const PackedFrame& frame) const {
    return pack(frame, convert_picture(picture, frame.format));
  }

  [[nodiscard]] std::string first_flags(const Bytes& dump) const {
    const Guess guess = identify(dump, formats).at(0);
    EXPECT_EQ(doubt_about(dump, guess), "");
    return frame_flags(guess.reading.named_frame());
  }

  const std::vector<Format> formats = Catalog().formats();
  Plane picture = Plane::blank("", {129, 72, 3});
};

TEST_F(PhotographDump, PlanesAreToldFromOneTallPicture) {
  for (const PackedFrame& frame :
       {frame_of("gray8", "129"), frame_of("yuv420p", "129"), frame_of("yuv444p", "129"),
        frame_of("gbrp", "129"), frame_of("nv12", "129,130"), frame_of("yuv420p", "132,68,68"),
        frame_of("nv12", "192", 8)})
    EXPECT_EQ(first_flags(dump_of(frame)), frame_flags(frame));
}

// Rows that alternate in brightness are smoother two at a time.
TEST_F(PhotographDump, TheTrueWidthBeatsAMultipleOfIt) {
  const PackedFrame frame = frame_of("rgb24", "387");
  Bytes dump = dump_of(frame);
  for (std::size_t at = 0; at < dump.size(); ++at)
    dump[at] = (dump[at] + (at / 387 + at / 3 % 129) % 2 * 4) / 8 * 8;
  EXPECT_EQ(first_flags(dump), frame_flags(frame));
}

TEST_F(PhotographDump, WhatNoFormatFitsIsDoubted) {
  const auto doubt = [&](const Bytes& dump) { return doubt_about(dump, identify(dump, formats).at(0)); };
  Bytes rgb332;
  for (std::size_t at = 0; at < picture.bytes.size(); at += 3)
    rgb332.push_back((picture.bytes[at] & 0xe0) | (picture.bytes[at + 1] >> 5 << 2) |
                     picture.bytes[at + 2] >> 6);
  EXPECT_THAT(doubt(rgb332), HasSubstr("may not be in the list"));
  const std::string text = contents(source_path("LICENSE"));
  EXPECT_THAT(doubt({text.begin(), text.end()}), HasSubstr("may hold no picture"));
}

TEST(IdentifyRealFrames, ComeFirst) {
  const char* frames[][2] = {{"I420_1000_750", "--format yuv420p --size 1000x750 --stride 1000"},
                             {"RGGB_1000_750", "--format gray8 --size 1000x750 --stride 1000"},
                             {"UYVY_1000_750", "--format uyvy --size 1000x750 --stride 2000"},
                             {"ball_12bit_frame0.mraw", "--format msb12 --size 384x384 --stride 576"}};
  const Catalog catalog;
  for (const auto& [file, flags] : frames) {
    const std::string bytes = contents(outside_frame(file));
    if (bytes.empty()) GTEST_SKIP() << file << outside_frame_advice;
    const Reading reading = identify(Bytes(bytes.begin(), bytes.end()), catalog.formats()).at(0).reading;
    EXPECT_EQ(frame_flags(reading.named_frame()), flags);
  }
}

TEST_F(ExampleDump, NoiseOfAnyLengthScoresAsNoiseAndCanBeDrawn) {
  Random random(2);
  for (const std::size_t size : {128, 131, 1001, 9000}) {
    Bytes noise(size);
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random.bits());
    const std::vector<Guess> guesses = identify(noise, formats);
    if (size > 1000) {
      EXPECT_GE(guesses.at(0).score, noise_score) << size;
    }
    EXPECT_EQ(contact_sheet(noise, std::span(guesses).first(2)).shape.channels, 3);
  }
}

TEST_F(ExampleDump, EveryGuessOfOddFormatsLiesWithinTheDump) {
  Random random(3);
  for (int i = 0; i < 20; ++i) {
    const std::array odd{random_format(random), random_format(random), random.pick(formats)};
    const Bytes part(dump.begin(), dump.begin() + random.between(500, 4000));
    const std::vector<Guess> guesses = identify(part, odd);
    for (const Guess& guess : guesses)
      EXPECT_LE(guess.reading.offset_bytes + lay_out(guess.reading.frame()).size_bytes, part.size());
    contact_sheet(part, std::span(guesses).first(1));
  }
}

TEST_F(ExampleDump, TooLittleOrAllOneByteIsRefused) {
  EXPECT_THAT(input_error([&] { identify(Bytes(127, 1), formats); }), HasSubstr("at least 128"));
  EXPECT_THAT(input_error([&] { identify(Bytes(999, 0xff), formats); }), HasSubstr("every byte is 0xff"));
  EXPECT_THAT(input_error([&] { first_guess({.offset_bytes = 1 << 20}); }),
              HasSubstr("0 bytes after --offset"));
}

}  // namespace
}  // namespace pixparity
