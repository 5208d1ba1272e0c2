#include "verify/kernel/signature.h"

#include <algorithm>
#include <cctype>

#include "common/source_text.h"
#include "common/text.h"

namespace pixparity {
namespace {

// One line, without directives or what literals hold.
std::string bare_code(std::string_view source) {
  std::string code;
  bool in_directive = false;
  for (const std::string& line : split(without_comments(source), '\n')) {
    const std::string_view text = trim(line);
    in_directive = in_directive || text.starts_with('#');
    char quote = 0;
    for (std::size_t i = 0; i < text.size() && !in_directive; ++i) {
      const bool is_space = std::isspace(static_cast<unsigned char>(text[i])) != 0;
      if (quote != 0) {
        if (text[i] == quote) quote = 0;
        if (text[i] == '\\') ++i;
      } else if (text[i] == '"' || (text[i] == '\'' && (i == 0 || !in_identifier(text[i - 1])))) {
        quote = text[i];
      } else if (!is_space || !code.ends_with(' ')) {
        code += is_space ? ' ' : text[i];
      }
    }
    if (!code.ends_with(' ')) code += ' ';
    in_directive = in_directive && text.ends_with('\\');
  }
  return code;
}

std::vector<std::string> parameters_in(std::string_view list) {
  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char letter : list) {
    depth +=
        static_cast<int>(letter == '(' || letter == '<') - static_cast<int>(letter == ')' || letter == '>');
    if (letter == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += letter;
    }
  }
  for (std::string& parameter : parameters)
    parameter = std::string(trim(parameter.substr(0, parameter.find('='))));
  if (parameters[0].empty() || parameters[0] == "void") parameters.clear();
  return parameters;
}

std::string_view last_name(std::string_view text) {
  text = trim(text);
  std::size_t start = text.size();
  while (start > 0 && (in_identifier(text[start - 1]) || text[start - 1] == ':')) --start;
  return text.substr(start);
}

/// `head` is what comes before a brace.
std::optional<Signature> function_at(std::string_view head, const Language& language) {
  const std::size_t close = head.rfind(')');
  if (close == std::string_view::npos || head.find('=', close) != std::string_view::npos) return std::nullopt;
  std::size_t open = close;
  for (int depth = 1; depth != 0 && open-- > 0;)
    depth += static_cast<int>(head[open] == ')') - static_cast<int>(head[open] == '(');
  if (open == std::string_view::npos) return std::nullopt;
  const Signature signature{std::string(last_name(head.substr(0, open))),
                            parameters_in(head.substr(open + 1, close - open - 1))};
  const auto is_there = [&](const std::string& mark) { return mentions(head.substr(0, open), mark); };
  const bool is_entry = language.kernel_marks.empty() ? signature.name != "main"
                                                      : std::ranges::any_of(language.kernel_marks, is_there);
  return is_entry && !signature.name.empty() && !signature.parameters.empty() ? std::optional(signature)
                                                                              : std::nullopt;
}

}  // namespace

std::vector<Signature> signatures_in(std::string_view source, const Language& language) {
  const std::string code = bare_code(source);
  std::vector<Signature> signatures;
  std::vector<std::string> scopes{""};
  for (std::size_t start = 0, at = 0; (at = code.find_first_of("{};", start)) != std::string::npos;
       start = at + 1) {
    const std::string_view head = trim(std::string_view(code).substr(start, at - start));
    if (code[at] == '}' && scopes.size() > 1) scopes.pop_back();
    if (code[at] != '{') continue;
    if (const std::string_view name = last_name(head); mentions(head, "namespace") || name == "extern") {
      scopes.push_back(scopes.back() +
                       (name == "namespace" || name == "extern" ? "" : std::string(name) + "::"));
      continue;
    }
    const std::size_t end = closing_brace(code, at);
    if (auto signature = function_at(head, language))
      signatures.push_back(
          {scopes.back() + signature->name, signature->parameters, code.substr(at, end - at)});
    at = end;
  }
  return signatures;
}

const Signature* find_signature(std::span<const Signature> signatures, std::string_view entry,
                                std::size_t parameter_count) {
  const std::string wanted = "::" + std::string(trim(entry.substr(0, entry.find('<'))));
  const Signature* found = nullptr;
  for (const Signature& signature : signatures) {
    if (!("::" + signature.name).ends_with(wanted)) continue;
    if (signature.parameters.size() == parameter_count) return &signature;
    if (!found) found = &signature;
  }
  return found;
}

}  // namespace pixparity
