#include "common/source_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/text.h"

namespace pixparity {

bool in_identifier(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

bool mentions(std::string_view code, std::string_view word, char next) {
  for (std::size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
    const std::string_view after = code.substr(at + word.size());
    if ((at != 0 && in_identifier(code[at - 1])) || (!after.empty() && in_identifier(after[0]))) continue;
    if (next == 0 || trim(after).starts_with(next)) return true;
  }
  return false;
}

std::string without_comments(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '"' || code[at] == '\'') {
      const char quote = code[at];
      for (++at; at < code.size() && code[at] != quote && code[at] != '\n'; ++at)
        at += code[at] == '\\' ? 1 : 0;
    } else if (code.compare(at, 2, "//") == 0 || code.compare(at, 2, "/*") == 0) {
      const bool is_block = code[at + 1] == '*';
      const std::size_t close = is_block ? code.find("*/", at + 2) : code.find('\n', at);
      const std::size_t end = close == std::string::npos ? code.size() : close + (is_block ? 2 : 0);
      std::replace_if(
          &code[at], &code[end], [](char letter) { return letter != '\n'; }, ' ');
      at = end - 1;
    }
  }
  return code;
}

std::size_t closing_brace(std::string_view code, std::size_t at) {
  for (int depth = 1; depth != 0 && ++at < code.size();)
    depth += static_cast<int>(code[at] == '{') - static_cast<int>(code[at] == '}');
  return at;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

std::string comment_line(std::string_view text) {
  std::string line = "// " + printable(text);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{}{}\n", trim(line), trim(line).ends_with('\\') ? " ." : "");
}

std::string raw_string_literal(const std::string& text) {
  std::string mark = "code";
  for (int number = 2; text.find(")" + mark + '"') != std::string::npos; ++number)
    mark = fmt::format("code{}", number);
  return fmt::format("R\"{0}(\n{1}\n){0}\"", mark, text);
}

}  // namespace pixparity
