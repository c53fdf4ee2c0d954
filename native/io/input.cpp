#include "io/input.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/strings.h"
#include "kenning/error.h"
#include "text/folding.h"

namespace kenning {
namespace {

constexpr size_t kPieceBytes = 65536;

std::string_view firstPiece(std::string_view text) {
  if (text.size() <= kPieceBytes) return text;
  size_t end = text.rfind(' ', kPieceBytes);
  if (end == std::string_view::npos || end < kPieceBytes / 2) end = kPieceBytes;
  while (end > kPieceBytes - 3 && isContinuationByte(text[end])) --end;
  return text.substr(0, end);
}

/// Formats that hold text, but not plainly, and how to get it out.
struct Foreign {
  std::string_view extensions;
  std::string_view start;
  std::string_view name;
  std::string_view remedy;
};

constexpr std::array<Foreign, 5> kForeign = {{
    {".xlsx .xls .xlsm .ods .numbers", "", "spreadsheets", "Export it with File > Save As > CSV UTF-8"},
    {".docx .doc .odt .pages", "", "word processor documents", "Export it with File > Save As > Plain Text"},
    {".pdf", "%PDF-", "PDF files", "Convert it with `pdftotext`"},
    {".rtf", "{\\rtf", "RTF files", "Save it as plain text"},
    {".svg", "<svg", "SVG images", "Copy its text into a plain file"},
}};

const Foreign* foreignFormatOf(const std::string& name, std::string_view start) {
  const std::string extension = contentExtension(name);
  const auto found = std::ranges::find_if(kForeign, [&](const Foreign& format) {
    return std::ranges::count(splitWords(format.extensions), extension) > 0 ||
           (!format.start.empty() && start.starts_with(format.start));
  });
  return found == kForeign.end() ? nullptr : &*found;
}

Path fileAt(const Path& path) {
  if (path != "-" && std::filesystem::is_directory(path))
    throw Error(errors::kBadInput, path.string() + ": this is a folder, where a file is needed");
  return path;
}

}  // namespace

Input::Input(const Path& path)
    : name_(path == "-" ? "standard input" : path.string()), source_(fileAt(path)) {
  skipByteOrderMark();
}

void Input::skipByteOrderMark() {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  if (peek(kMark.size()).starts_with(kMark)) skip(kMark.size());
}

std::string_view Input::peek(size_t size) {
  while (buffer_.size() - position_ < size && !ended_) {
    buffer_.erase(0, std::exchange(position_, 0));
    const size_t kept = buffer_.size();
    try {
      ended_ = !source_.appendTo(buffer_);
      if (decoder_) decoder_->decode(buffer_, kept, ended_);
    } catch (const std::runtime_error& error) {
      fail(error.what());
    }
  }
  return std::string_view(buffer_).substr(position_);
}

void Input::skipLines(size_t size) {
  for (const size_t end = position_ + size; position_ < end; ++position_) {
    lineNumber_ += std::exchange(atLineStart_, false) ? 1 : 0;
    atLineStart_ =
        buffer_[position_] == '\n' || (buffer_[position_] == '\r' && buffer_[position_ + 1] != '\n');
  }
}

std::string Input::rest() {
  const std::string_view all = peek(kMaxLineBytes + 1);
  if (all.size() > kMaxLineBytes)
    fail(fmt::format("the file is longer than the limit of {} MiB", kMaxLineBytes >> 20U));
  skip(all.size());
  return std::string(all);
}

std::optional<std::string_view> Input::readLine(bool inPieces) {
  const size_t limit = inPieces ? kPieceBytes : kMaxLineBytes;
  std::string_view rest = peek(1);
  if (rest.empty()) return std::nullopt;
  size_t end = 0;
  while (true) {
    while (end < rest.size() && rest[end] != '\n' && rest[end] != '\r') ++end;
    if (end + 1 < rest.size() || ended_ || end > limit) break;
    rest = peek(rest.size() + 1);
  }
  if (end > limit && inPieces) {
    const std::string_view piece = firstPiece(rest);
    skip(piece.size());
    return piece;
  }
  ++lineNumber_;
  if (end > limit) fail(fmt::format("the line is longer than the limit of {} MiB", limit >> 20U));
  skip(std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1)));
  return rest.substr(0, end);
}

std::optional<std::string_view> Input::line() { return readLine(false); }

std::optional<std::string_view> Input::linePiece() { return readLine(true); }

std::optional<std::string> Input::startText() {
  if (decoder_) return std::nullopt;
  constexpr size_t kSample = 4096;
  const std::string_view start = peek(kSample).substr(0, kSample);
  if (const Foreign* format = foreignFormatOf(name_, start)) return std::string(format->name);
  const bool isUtf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  if (!isUtf16 && start.contains('\0')) return "binary files";
  try {
    decoder_.emplace().decode(buffer_, position_, ended_);
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
  skipByteOrderMark();
  return std::nullopt;
}

void Input::requireText() {
  if (!startText()) return;
  const Foreign* format = foreignFormatOf(name_, peek(1));
  fail(format != nullptr ? fmt::format("Kenning does not read {} ({}). {}", format->name,
                                       splitWords(format->extensions)[0], format->remedy)
                         : "this is binary data, or UTF-16 with no byte-order mark. Save it as UTF-8, or "
                           "unpack it if it is an archive");
}

void Input::requireUtf8(std::string_view text) const {
  if (!isUtf8(text)) fail("this is not UTF-8. Save the file as UTF-8");
}

void Input::requireQuery(std::string_view text) const {
  requireUtf8(text);
  if (text.size() > kMaxTextBytes)
    fail(fmt::format("a text is longer than the limit of {} bytes", kMaxTextBytes));
}

void Input::fail(std::string_view problem) const {
  throw Error(errors::kBadInput, lineNumber_ == 0
                                     ? fmt::format("{}: {}", name_, problem)
                                     : fmt::format("{}, line {}: {}", name_, lineNumber_, problem));
}

std::string contentExtension(const Path& path) {
  const std::string extension = asciiLower(path.extension().string());
  const bool compressed =
      extension == ".gz" || extension == ".bz2" || extension == ".xz" || extension == ".zst";
  return compressed ? asciiLower(path.stem().extension().string()) : extension;
}

std::vector<std::string_view> piecesOf(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) text.remove_prefix(pieces.emplace_back(firstPiece(text)).size());
  return pieces;
}

}  // namespace kenning
