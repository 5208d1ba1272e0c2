#include <algorithm>
#include <filesystem>

#include "backends/cuda/backend.h"
#include "backends/cuda/toolkit.h"
#include "common/source_text.h"

namespace pixparity::cuda {
namespace {

// What nvcc gives every file.
constexpr std::string_view prelude = R"(#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
template <class A, class B> constexpr auto min(A a, B b) -> decltype(a + b) { return b < a ? b : a; }
template <class A, class B> constexpr auto max(A a, B b) -> decltype(a + b) { return a < b ? b : a; }
)";

// Directives stay, since one may close what began outside.
void blank(std::string& code, std::size_t begin, std::size_t end) {
  bool in_directive = false;
  for (std::size_t at = begin; at < end; ++at) {
    if (code[at] == '#') in_directive = true;
    if (code[at] == '\n' && code[at - 1] != '\\') in_directive = false;
    if (code[at] != '\n' && !in_directive) code[at] = ' ';
  }
}

void blank_device_bodies(std::string& code, std::string_view mark) {
  for (std::size_t at = code.find(mark); at != std::string::npos; at = code.find(mark, at + 1)) {
    const std::size_t open =
        code.find_first_of("{;=", std::min(code.find('(', at), code.find_first_of("{;=", at)));
    const std::size_t start = code.find_last_of(";}\n", at) + 1;
    if (open == std::string::npos || code[open] != '{') continue;
    const std::string_view head = std::string_view(code).substr(start, open - start);
    if (mentions(head, "__host__") || mentions(head, "define") || head.find('(') == std::string_view::npos)
      continue;
    blank(code, open + 1, closing_brace(code, open));
  }
}

}  // namespace

Program host_part(const std::string& source) {
  std::string code = without_comments(source);
  for (const std::string_view mark : {"__global__", "__device__"}) blank_device_bodies(code, mark);
  for (std::size_t at = code.find("<<<");
       at != std::string::npos && code.find(">>>", at) != std::string::npos; at = code.find("<<<", at))
    blank(code, at, code.find(">>>", at) + 3);
  Program program{.source = std::string(prelude) + code, .flags = {"-w"}};
  for (const std::string& folder : toolkit_folders()) {
    if (std::filesystem::exists(folder + "/include/cuda_runtime.h"))
      program.flags.push_back("-I" + folder + "/include");
  }
  return program;
}

}  // namespace pixparity::cuda
