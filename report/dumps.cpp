#include "report/dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/text.h"
#include "report/json.h"
#include "verify/encoding.h"

namespace pixparity {
namespace {

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string frame_flags(const std::string& format, Size size, const Stride& stride) {
  return fmt::format("--format {} --size {}{}", format, size_text(size),
                     stride.kind == Stride::Kind::whole_groups ? "" : " --stride " + spell(stride));
}

std::string flags_of(const Reading& reading) {
  return frame_flags(reading.format->name, reading.size, reading.stride) +
         (reading.offset_bytes == 0 ? "" : fmt::format(" --offset {}", reading.offset_bytes));
}

std::vector<std::string> alike_names(const Guess& guess) {
  std::vector<std::string> names;
  names.reserve(guess.alike.size());
  for (const Format* format : guess.alike) names.push_back(format->name);
  return names;
}

std::string remarks_on(const Guess& guess) {
  std::vector<std::string> remarks;
  if (!guess.fits) remarks.emplace_back("leaves bytes over");
  if (guess.mosaic) remarks.emplace_back("Bayer mosaic");
  if (!guess.alike.empty())
    remarks.push_back(fmt::format("same bits as {}", fmt::join(alike_names(guess), ", ")));
  return fmt::format("{}", fmt::join(remarks, "; "));
}

Json frame_fields(const std::string& format, Size size, const Stride& stride) {
  return {{"format", format},
          {"width", size.width},
          {"height", size.height},
          {"stride", stride.kind == Stride::Kind::bytes ? Json(stride.bytes) : Json(spell(stride))}};
}

}  // namespace

std::string identification_text(const Identification& found) {
  std::size_t name_letters = 6;
  for (const Guess& guess : found.guesses)
    name_letters = std::max(name_letters, guess.reading.format->name.size());
  std::string text;
  const auto add_row = [&](const auto& rank, const std::string& name, const auto&... cells) {
    text += fmt::format("{:>2}  {:<{}}  ", rank, name, name_letters);
    text += fmt::format("{:>11}  {:>6}  {:>6}  {:>5}  {}", cells...);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  add_row("", "format", "size", "stride", "offset", "score", "");
  int rank = 0;
  for (const Guess& guess : found.guesses) {
    const Reading& reading = guess.reading;
    add_row(++rank, reading.format->name, size_text(reading.size), spell(reading.stride),
            reading.offset_bytes, fmt::format("{:.2f}", guess.score), remarks_on(guess));
  }
  text += "\nA lower score is a smoother picture; noise scores about 8. To read the first:\n";
  text += fmt::format("  pixparity run depack {} {}", shell_quoted(found.file),
                      flags_of(found.guesses[0].reading));
  for (const std::string& file : found.format_files) text += " --formats " + shell_quoted(file);
  text += " -o frame.png\n";
  if (!found.sheet.empty()) text += fmt::format("wrote {}\n", found.sheet.string());
  return printable(text);
}

std::string identification_json(const Identification& found) {
  Json guesses = Json::array();
  for (const Guess& guess : found.guesses) {
    const Reading& reading = guess.reading;
    Json fields = frame_fields(reading.format->name, reading.size, reading.stride);
    fields.update(Json{{"offset", reading.offset_bytes},
                       {"score", std::round(guess.score * 1000) / 1000},
                       {"fits", guess.fits},
                       {"mosaic", guess.mosaic},
                       {"alike", alike_names(guess)},
                       {"flags", flags_of(reading)}});
    guesses.push_back(fields);
  }
  return json_document({{"file", found.file},
                        {"bytes", found.size_bytes},
                        {"candidates", guesses},
                        {"sheet", found.sheet.empty() ? Json() : Json(found.sheet.string())},
                        {"notes", found.notes}});
}

std::string packed_text(const PackedFrame& frame, const std::filesystem::path& file) {
  return printable(fmt::format("wrote {} ({} bytes); read it with {}\n", file.string(),
                               lay_out(frame).padded_bytes,
                               frame_flags(frame.format.name, frame.size, frame.stride)));
}

std::string packed_json(const PackedFrame& frame, const std::filesystem::path& file) {
  Json fields = frame_fields(frame.format.name, frame.size, frame.stride);
  fields.update(Json{{"bytes", lay_out(frame).padded_bytes},
                     {"flags", frame_flags(frame.format.name, frame.size, frame.stride)},
                     {"files", Json::array({file.string()})}});
  return json_document(fields);
}

}  // namespace pixparity
