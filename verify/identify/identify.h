// The likely format, size and stride of an unknown dump. docs/files.md describes the method.
#pragma once

#include <optional>

#include "verify/identify/clues.h"

namespace pixparity {

struct Guess {
  Reading reading;
  /// Lower is smoother: bits for each byte of the dump, with small rewards and penalties for other signs.
  double score = 0;
  /// Whether the frame ends where the dump does.
  bool fits = false;
  bool mosaic = false;
  std::optional<WordBits> word_bits;
  /// Other formats with the same bits in the same places.
  std::vector<const Format*> alike;
};

/// What the user already knows.
struct Hints {
  std::optional<std::size_t> stride_bytes;
  std::optional<std::size_t> offset_bytes;
};

inline constexpr std::size_t max_guesses = 24;
/// Nothing that scores this much is a picture.
inline constexpr double noise_score = 7.6;

/// Best first. They point into `formats`. Throws InputError for a dump that is too short or is all one byte.
std::vector<Guess> identify(DumpBytes dump, std::span<const Format> formats, const Hints& hints = {});

/// Why the guess is probably wrong, even if it is the best; empty if it looks like a picture.
std::string doubt_about(DumpBytes dump, const Guess& guess);

}  // namespace pixparity
