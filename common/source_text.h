// Reading and writing the text of C-like source.
#pragma once

#include <string>
#include <string_view>

namespace pixparity {

bool in_identifier(unsigned char letter);

/// Whether `word` is there as a whole identifier, with `next` as the first thing after it if that is given.
bool mentions(std::string_view code, std::string_view word, char next = 0);

/// With comments turned to spaces. Lines keep their numbers.
std::string without_comments(std::string_view source);

/// The position of the brace that closes the one at `at`, or else the size of `code`.
std::size_t closing_brace(std::string_view code, std::size_t at);

std::string string_literal(std::string_view text);
/// With a line break before and after the text.
std::string raw_string_literal(const std::string& text);

/// A `//` comment that the text can neither end nor join to the next line.
std::string comment_line(std::string_view text);

}  // namespace pixparity
