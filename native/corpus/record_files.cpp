#include "corpus/record_files.h"

#include <fmt/format.h>

#include "corpus/text_file.h"
#include "io/markup.h"
#include "io/strings.h"

namespace kenning {
namespace {

/// A longer section goes on in another record, well within what one text may be.
constexpr size_t kLongestBody = kMaxTextBytes / 4;

std::string withPercents(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const bool isPlain =
        std::isalnum(static_cast<unsigned char>(byte)) != 0 || std::string_view("-._~/").contains(byte);
    encoded += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<uint8_t>(byte));
  }
  return encoded;
}

class RecordReader {
 public:
  explicit RecordReader(const RecordSettings& settings) : settings_(settings) {}

  /// `name` is the file's path within its site.
  void addFile(const Path& path, const Path& name) {
    Input input(path);
    input.requireText();
    const std::string extension = contentExtension(path);
    if (isMarkdownExtension(extension) || isHtmlExtension(extension)) {
      addPage(input, name, isMarkdownExtension(extension));
    } else if (isJson(input)) {
      for (JsonRecords objects(input); auto object = objects.nextObject();) addRow(input, std::move(*object));
    } else if (const std::string field = settings_.fields.empty() ? "" : settings_.fields[0];
               isTable(input, field)) {
      addTable(input, field);
    } else {
      while (const auto line = input.line()) {
        input.requireQuery(*line);
        if (!trim(*line).empty()) found.records.emplace_back(trim(*line));
      }
    }
  }

  FileRecords found;

 private:
  void addTable(Input& input, const std::string& field) {
    ColumnReader table(input, field);
    Row headings = table.headings();
    if (field.empty()) headings[table.column()] = "text";
    for (size_t at = 0; std::string& heading : headings) {
      if (++at; heading.empty() || std::ranges::count(headings, heading) > 1)
        heading += fmt::format("_{}", at);
    }
    while (const auto row = table.nextRow()) {
      Json object;
      for (size_t at = 0; at < headings.size(); ++at) object[headings[at]] = (*row)[at];
      addRow(input, std::move(object));
    }
  }

  void addRow(const Input& input, Json object) {
    const std::string idColumn = asciiLower(settings_.idColumn.empty() ? "id" : settings_.idColumn);
    Json record = Json::object();
    Json id;
    for (const auto& [key, value] : object.items()) {
      if (value.is_string()) input.requireQuery(value.get_ref<const std::string&>());
      if (asciiLower(key) == idColumn) id = value;
      const auto field = std::ranges::find(settings_.fields, asciiLower(key), asciiLower);
      const bool isDefault =
          asciiLower(key) == "id" || (settings_.fields.empty() && asciiLower(key) == "text");
      record[field != settings_.fields.end() ? *field : (isDefault ? asciiLower(key) : key)] =
          std::move(value);
    }
    if (id.is_null() && settings_.idColumn.empty()) id = found.records.size();
    if (!(id.is_string() || id.is_number()) || cellText(id).empty())
      input.fail(fmt::format("the row has no id in \"{}\"", idColumn));
    if (!ids_.insert(id.dump()).second)
      input.fail(fmt::format("an earlier row has the id {} too", id.dump()));
    Json& added = found.records.emplace_back(record.contains("id") ? Json::object() : Json{{"id", id}});
    added.update(record);
    added["id"] = id;
  }

  [[nodiscard]] std::string linkTo(const Path& name, bool isMarkdown) const {
    const std::string stem = asciiLower(name.stem().string());
    const bool isFolders = (stem == "index" || (isMarkdown && stem == "readme")) &&
                           !(isMarkdown && settings_.markdownExtension.starts_with(".md"));
    const Path path =
        isFolders ? Path(name).remove_filename() : (isMarkdown ? Path(name).replace_extension() : name);
    const std::string link =
        withPercents(path.generic_string()) + (isMarkdown && !isFolders ? settings_.markdownExtension : "");
    return settings_.baseUrl + (settings_.baseUrl.ends_with('/') || settings_.baseUrl.empty() ? "" : "/") +
           link;
  }

  void addPage(Input& input, const Path& name, bool isMarkdown) {
    const std::string text = input.rest();
    input.requireUtf8(text);
    Page page = isMarkdown ? readMarkdown(text) : readHtml(text);
    if (page.isCutShort) input.fail("its elements are nested deeper than the limit of 2048");
    found.hasPages = true;
    if (page.isDraft) {
      ++found.skipped["drafts"];
      return;
    }
    using Kind = Page::Block::Kind;
    const std::string link = linkTo(name, isMarkdown);
    // A site's name is in its <title> too, so a page that opens with a heading goes by that.
    const bool opensWithTitle = !page.blocks.empty() && page.blocks[0].kind == Kind::Heading &&
                                (!isMarkdown || page.title.empty() || page.title == page.blocks[0].text);
    if (opensWithTitle || page.title.empty())
      page.title = opensWithTitle ? page.blocks[0].text : name.stem().string();
    const auto startSection = [&](const std::string& title, const std::string& url) {
      std::string id = url;
      for (int number = 2; !ids_.insert(Json(id).dump()).second; ++number)
        id = fmt::format("{} {}", url, found.records.size() + number);
      found.records.push_back({{"id", id},
                               {"url", url},
                               {"page", piecesOf(page.title)[0]},
                               {"title", piecesOf(title)[0]},
                               {"body", ""}});
    };
    startSection(page.title, link);
    for (const Page::Block& block : std::span(page.blocks).subspan(opensWithTitle ? 1 : 0)) {
      if (block.kind == Kind::Heading) {
        startSection(block.text, block.anchor.empty() ? link : link + "#" + withPercents(block.anchor));
        continue;
      }
      for (const std::string_view piece : piecesOf(block.text)) {
        if (const Json& last = found.records.back();
            last["body"].get_ref<const std::string&>().size() > kLongestBody)
          startSection(last["title"], last["url"]);
        auto& body = found.records.back()["body"].get_ref<std::string&>();
        body.append(body.empty() ? "" : "\n\n").append(piece);
      }
    }
  }

  const RecordSettings& settings_;
  StringSet ids_;
};

}  // namespace

FileRecords readRecords(const std::vector<Path>& inputs, const RecordSettings& settings) {
  RecordReader reader(settings);
  for (const Path& input : inputs) {
    if (!std::filesystem::is_directory(input)) {
      reader.addFile(input, input.filename());
      continue;
    }
    for (const Path& path : filesUnder(input, reader.found.skipped)) {
      const std::string extension = contentExtension(path);
      if (isMarkdownExtension(extension) || isHtmlExtension(extension)) {
        reader.addFile(path, path.lexically_relative(input));
      } else {
        ++reader.found.skipped["files in folders that are not Markdown or HTML"];
      }
    }
  }
  if (reader.found.records.empty()) throw Error(errors::kBadInput, "found nothing to index");
  return std::move(reader.found);
}

}  // namespace kenning
