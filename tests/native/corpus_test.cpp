#include <ranges>

#include "corpus/corpus.h"
#include "corpus/vector_file.h"
#include "corpus/wikitext.h"
#include "support/testing.h"

namespace kenning::testing {
namespace {

/// Anchors are shown in square brackets, and paragraphs with " / " between.
std::string shown(const Prose& prose) {
  std::vector<std::string> texts;
  for (const Paragraph& paragraph : prose) {
    std::string& text = texts.emplace_back(paragraph.text);
    for (const auto& anchor : std::views::reverse(paragraph.anchors))
      text.insert(anchor.end, "]").insert(anchor.begin, "[");
  }
  return fmt::to_string(fmt::join(texts, " / "));
}

std::string cleaned(std::string_view wikitext) {
  Prose prose;
  addWikitext(wikitext, prose);
  return shown(prose);
}

std::string readAs(const std::string& name, std::string_view content, const std::string& field = "") {
  const TemporaryFolder folder;
  Corpus corpus({folder.file(name, content)}, field);
  std::string text;
  while (const auto batch = corpus.next()) text += shown(corpus.clean(*batch));
  for (const auto& [what, count] : corpus.skipped()) text += fmt::format(" ({} {})", count, what);
  return text;
}

std::string vectorsIn(std::string_view content) {
  const TemporaryFolder folder;
  SkipCounts skipped;
  std::string text;
  readVectorFile(folder.file("v", content), skipped,
                 [&](std::string_view key, std::span<const float> vector) {
                   text += fmt::format("{}={} ", key, fmt::join(vector, ","));
                   return true;
                 });
  for (const auto& [what, count] : skipped) text += fmt::format("({} skipped)", count);
  return text;
}

std::vector<ConlluSentence> treebankOf(std::initializer_list<std::string_view> idsAndHeads) {
  std::string content;
  for (const std::string_view line : idsAndHeads) {
    content += fmt::format("{}\tw\tw\tNOUN\t_\t_\t{}\tnsubj:pass\t_\t_\r\n", line.substr(0, line.find(' ')),
                           line.substr(line.find(' ') + 1));
  }
  const TemporaryFolder folder;
  return readTreebank(folder.file("t.conllu", content));
}

constexpr std::string_view kPages =
    "<mediawiki><page><title>A</title><ns>0</ns><revision><text>An [[ant]] &amp;amp; a "
    "bee.</text></revision></page>"
    "<page><title>B</title><ns>0</ns><redirect title=\"A\"/><revision><text>#REDIRECT "
    "[[A]]</text></revision></page>"
    "<page><title>Talk:A</title><ns>1</ns><revision><text>Chat.</text></revision></page>";

}  // namespace

TEST_CASE("wikitext becomes prose with anchors") {
  CHECK(cleaned("'''Ants''' eat [[aphid]]s and [[Honey (food)|honey dew]].") ==
        "Ants eat [aphids] and [honey dew].");
  CHECK(cleaned("{{Infobox|a={{b|[[c]]}}}}It has {{formatnum:18}} legs<ref name=x/>, "
                "{{convert|5|km|mi}}.<ref>{{cite|x}}</ref>") == "It has 18 legs, 5 km.");
  CHECK(cleaned("One.\n{| class=x\n| a || {{b|}}\n{|\n| c\n|}\n|}\n\nTwo&nbsp;&ndash; caf&eacute;.") ==
        "One. / Two \u2013 caf\u00E9.");
  CHECK(
      cleaned(
          "[[File:a.png|thumb|A [[b]] c]]Text<!-- x --> [http://x.org here].[[Category:Y]][[fr:Z]]__TOC__") ==
      "Text here.");
  CHECK(cleaned("Paris ({{IPA|x}}) is big.\n==History==\nOld.\n* item\n==References==\nSmith 1990.") ==
        "Paris is big. / Old.");
  CHECK(cleaned("Before {{never closed\nAfter.") == "Before / After.");
}

TEST_CASE("deep or unclosed markup is harmless") {
  for (const std::string_view opener : {"{{", "[[", "<ref>", "<", "{{nowrap|"}) {
    std::string text = "Kept.\n";
    for (int i = 0; i < 3000; ++i) text += opener;
    CHECK(cleaned(text).starts_with("Kept."));
  }
}

TEST_CASE("a dump gives its articles, and a cut-off one says how far it got") {
  CHECK(readAs("d.xml", std::string(kPages) + "</mediawiki>") ==
        "An [ant] & a bee. (2 redirects and pages that are not articles)");
  CHECK_THROWS_WITH(readAs("d.xml", kPages), ContainsSubstring("cut off") &&
                                                 ContainsSubstring("1 articles") &&
                                                 ContainsSubstring("Talk:A"));
  CHECK_THROWS_WITH(readAs("d.xml", "<?xml version=\"1.0\"?><rss/>"),
                    ContainsSubstring("not a MediaWiki dump"));
}

TEST_CASE("each text format gives the same paragraphs") {
  const std::string expected = "One, two. / Three.";
  CHECK(readAs("a.txt", "\xEF\xBB\xBFOne, two.\r\n\r\nThree.\r\n") == expected);
  CHECK(readAs("a.txt", "One, two.\rThree.") == expected);
  CHECK(readAs("a.md", "# One, *two*.\n\n```\ncode\n```\n\n[Three](http://x.org).") == expected);
  CHECK(readAs("a", "{\"id\":1,\"Text\":\"One, two.\\nThree.\"}\n") == expected);
  CHECK(readAs("a.CSV", "Tickets\n\nid,Body\n1,\"One, two.\"\n,\n2,Three.\n", "body") == expected);
  CHECK(readAs("a.csv", "id;text\r\n1;One, two.\r\n2;\"Three.\"\r\n") == expected);
  CHECK(readAs("a.csv", "text\nOne, two.\nThree.\n") == expected);
  CHECK(readAs("wiki_00", "<doc id=\"1\">\nA <a href=\"x\">neural network</a>s &amp; b\n</doc>\n") ==
        "A [neural networks] & b");
}

TEST_CASE("a column's heading is told from a title and from its first text") {
  const std::string expected = "One. / Two.";
  CHECK(readAs("a.csv", "Phrase\nOne.\nTwo.\n") == expected);
  CHECK(readAs("a.csv", "text,\nOne.,\nTwo.,\n") == expected);
  CHECK(readAs("a.csv", ",text\n0,One.\n1,Two.\n") == expected);
  CHECK(readAs("a.csv", "Export\n\nremark\nOne.\nTwo.\n", "remark") == expected);
  CHECK(readAs("a.csv", "Remark,\nid,remark\n1,One.\n2,Two.\n", "remark") == expected);
  CHECK(readAs("a.csv", "\n").empty());
  CHECK(readAs("a.csv", "title,text\na,One.\nb\nc\nd\ne\nf,Two.\n") ==
        expected);  // Too ragged to show its width.
  for (const char* unclear : {"One.\nTwo.\n", "call\ntext\nemail\n"})
    CHECK_THROWS_WITH(readAs("a.csv", unclear), ContainsSubstring("line 1: this could be a heading"));
  CHECK_THROWS_WITH(readAs("a.csv", "remark\nOne.\n", "body"), ContainsSubstring("--field: remark"));
}

TEST_CASE("a quoted cell may span lines, whatever quotes follow it") {
  CHECK(readAs("a.csv", "text,part\n\"One,\n\"\"two\"\".\",5\" nail\nThree.,bolt\n") ==
        "One,\n\"two\". / Three.");
  CHECK(readAs("a.csv", "note,text\n\"a\nb\",\"One\ntwo.\"\nc,Three.\n") == "One\ntwo. / Three.");
  CHECK_THROWS_WITH(readAs("a.csv", "id,text\n1,\"Say\n\"hi\" and\ngo\"\n2,b\n3,c\n"),
                    ContainsSubstring("line 2") && ContainsSubstring("write each quote twice"));
}

TEST_CASE("a JSON line gives its own field, and not a nested one of that name") {
  CHECK(readAs("a.jsonl", R"({"a":{"text":"x"},"b":[{"text":"y"},1],"text":"One.","c":{}})") == "One.");
  CHECK(readAs("a.jsonl", "{\"text\":[\"x\"]}\n[\"y\"]\n\"z\"\n") ==
        " (1 JSON lines with no text in \"text\") (2 lines that are not JSON objects)");
}

TEST_CASE("a long record is cut between words, or else between characters") {
  for (const std::string_view unit : {"caf\u00E9 ", "\u6771"}) {
    std::string text;
    while (text.size() < 200'000) text += unit;
    const auto pieces = piecesOf(text);
    CHECK((pieces.size() == 4 && std::ranges::all_of(pieces, isUtf8)));
    CHECK(fmt::to_string(fmt::join(pieces, "")) == text);
  }
}

TEST_CASE("what cannot be read is counted or named") {
  CHECK(readAs("a.jsonl", "{\"text\":\"A.\"}\n{oops\n") == "A. (1 lines that are not JSON objects)");
  CHECK(readAs("a.txt", "caf\u00E9\ncaf\xE9\n") == "caf\u00E9 (1 records that are not UTF-8)");
  CHECK_THROWS_WITH(readAs("a.csv", "id,body\n1,x\n"), ContainsSubstring("--field: id, body"));
  CHECK_THROWS_WITH(readAs("a.jsonl", "{\"body\":\"x\"}\n"), ContainsSubstring("--field: body"));
  CHECK_THROWS_WITH(readAs("a.csv", "id,text\n1,\"open\n2,b\n"), ContainsSubstring("never closed"));
  CHECK_THROWS_WITH(readAs("a.txt", std::string("h\0i\0", 4)), ContainsSubstring("UTF-16"));
}

TEST_CASE("a link to a folder is not followed, and is counted") {
  const TemporaryFolder folder;
  std::filesystem::create_directory_symlink(folder.path, folder.path / "loop");
  CHECK(Corpus({folder.path}, "").skipped() == SkipCounts{{"links that are broken or lead to folders", 1}});
}

TEST_CASE("one enormous line is read in pieces that split no word") {
  std::string line;
  while (line.size() < 200'000) line += "caf\u00E9 ";
  const TemporaryFolder folder;
  Input input(folder.file("a.txt", line));
  std::string joined;
  while (const auto piece = input.linePiece()) {
    CHECK((piece->size() <= 65536 && (piece->ends_with("\u00E9") || piece->ends_with(' '))));
    joined += *piece;
  }
  CHECK(joined == line);
}

TEST_CASE("CoNLL-U ranges and empty nodes add no words, and bad ones name their line") {
  const ConlluSentence sentence = treebankOf({"1 3", "2-3 _", "2 3", "3 0", "3.1 _", "4 3"})[0];
  REQUIRE(sentence.size() == 4);
  CHECK((sentence[3].head == 2 && sentence[2].head == kNone && sentence[2].continuesWord));
  CHECK(tokensOf(sentence, english().analyzer.folding())[0].relation == Relation::PassiveSubject);
  CHECK(relationNamed("nmod:poss") == Relation::Nmod);
  for (const char* range : {"2-2 _", "2-2147483647 _", "73-73 _"})
    CHECK_THROWS_WITH(treebankOf({"1 0", range}), ContainsSubstring("line 2"));
  CHECK_THROWS_WITH(treebankOf({"1 2", "2 1"}), ContainsSubstring("cycle"));
  CHECK_THROWS_WITH(treebankOf({"1 5"}), ContainsSubstring("outside"));
}

TEST_CASE("vector files as other tools write them") {
  CHECK(vectorsIn("2 2\r\na 1 2 \r\nb 3 4 \r\n") == "a=1,2 b=3,4 ");
  CHECK(vectorsIn("a 1 2\n7 3 4\nnew york 0.5 2\nx\u00A0y 1 1\n") ==
        "a=1,2 7=3,4 new york=0.5,2 x\u00A0y=1,1 ");
  CHECK(vectorsIn("3 2\na 1 2\nb 3 4\n") == "a=1,2 b=3,4 (1 skipped)");
  CHECK(vectorsIn("3 2\na 1 2\n  3 4\nb\xD1 5 6\n") == "a=1,2 (2 skipped)");
  const std::array values{0.1F, -2.0F};
  CHECK(vectorsIn(fmt::format("2 2\na {0}\nb {0}", asBytes(std::span<const float>(values)))) ==
        "a=0.1,-2 b=0.1,-2 ");
  CHECK_THROWS_WITH(vectorsIn("2 3\na 1 2 3\nb 1 2\n"), ContainsSubstring("line 3"));
  CHECK_THROWS_WITH(vectorsIn("a 1 2\nb nan 2\n"), ContainsSubstring("line 2") && ContainsSubstring("nan"));
  CHECK_THROWS_WITH(vectorsIn("999999999999 300\n"), ContainsSubstring("no vectors"));
}

}  // namespace kenning::testing
