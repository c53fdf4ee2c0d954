#include "support/testing.h"
#include "text/tree_decoder.h"

namespace kenning::testing {
namespace {

std::string tokenized(std::string_view text) {
  Analyzer::Workspace workspace;
  Tokens tokens;
  english().analyzer.tokenize(text, workspace, tokens);
  std::string joined;
  for (const Token& token : tokens)
    joined += (joined.empty() ? "" : (token.startsSentence ? " / " : " ")) + token.form;
  return joined;
}

Reading read(std::string_view text, std::optional<PhraseType> type = {}) {
  Reading reading;
  english().reader.readTree(text, type, reading);
  return reading;
}

bool isTree(std::span<const uint32_t> heads) {
  size_t roots = 0;
  for (uint32_t start = 0; start < heads.size(); ++start) {
    uint32_t token = start;
    for (size_t step = 0; step < heads.size(); ++step) token = heads[token];
    if (heads[token] != token) return false;
    roots += token == start ? 1 : 0;
  }
  return roots == 1;
}

bool isProjective(std::span<const uint32_t> heads) {
  for (uint32_t a = 0; a < heads.size(); ++a) {
    const auto [left, right] = std::minmax(a, heads[a]);
    for (uint32_t inside = left + 1; inside < right; ++inside) {
      if (heads[inside] < left || heads[inside] > right || heads[inside] == inside) return false;
    }
  }
  return true;
}

}  // namespace

TEST_CASE("folding removes case, accents and typographic variety") {
  const Folding& folding = english().analyzer.folding();
  CHECK(folding.fold("Caf\u00E9 CAFE\u0301 \uFF23af\u00E9") == "cafe cafe cafe");
  CHECK(folding.fold("Stra\u00DFe \uFB01n \u201Cit\u2019s\u201D soft\u00ADware") ==
        "strasse fin \"it's\" software");
  CHECK(folding.fold("\uD55C") == folding.fold("\u1112\u1161\u11AB"));
  CHECK(folding.fold("\u0915\u093F") != folding.fold("\u0915"));
  CHECK(folding.fold("a\xFF\xC0\x80z") == "a   z");
}

TEST_CASE("tokens follow the treebank's conventions") {
  CHECK(tokenized("I can't, and she's gone.") == "i ca n't , and she 's gone .");
  CHECK(tokenized("Mr. Lee left the U.S. today. He cannot stay!") ==
        "mr. lee left the u.s. today . / he can not stay !");
  CHECK(tokenized("a well-known anti-war e-mail") == "a well - known anti-war e-mail");
  CHECK(tokenized("$1,200.50 at 10:30") == "$ 1200.50 at 10:30");
  CHECK(tokenized("see https://example.org/a?b=1, or a.b@example.org.") ==
        "see https://example.org/a?b=1 , or a.b@example.org .");
  CHECK(tokenized("reset_user_password C++ C#") == "reset user password c++ c#");
  CHECK(tokenized("He said \"Go.\" Then left") == "he said \" go . \" / then left");
}

TEST_CASE("the decoder finds the best projective tree when the best heads make no tree") {
  constexpr uint32_t kLength = 4;
  Random random(3);
  TreeDecoder decoder;
  for (int round = 0; round < 40; ++round) {
    std::vector<int32_t> scores(size_t{kLength} * kLength);
    for (int32_t& score : scores) score = static_cast<int32_t>(random.below(2000)) - 1000;
    const auto total = [&](std::span<const uint32_t> heads) {
      int32_t sum = 0;
      for (uint32_t i = 0; i < kLength; ++i) sum += scores[i * kLength + heads[i]];
      return sum;
    };
    int32_t best = INT32_MIN;
    for (uint32_t code = 0; code < 256; ++code) {
      const std::array heads{code % 4, code / 4 % 4, code / 16 % 4, code / 64};
      if (isTree(heads) && isProjective(heads)) best = std::max(best, total(heads));
    }
    const auto found = decoder.decode(scores, kLength, kNone);
    REQUIRE(isTree(found));
    CHECK((isProjective(found) ? total(found) == best : total(found) >= best));
    CHECK(decoder.decode(scores, kLength, 2)[2] == 2);
  }
}

TEST_CASE("fragments get their types") {
  CHECK(read("win battle").typeAt(1) == PhraseType::VerbObject);
  CHECK(read("reset password").typeAt(1) == PhraseType::VerbObject);
  CHECK(read("book a flight").typeAt(2) == PhraseType::VerbObject);
  CHECK(read("water bottle").typeAt(0) == PhraseType::NounNoun);
  CHECK(read("small house").typeAt(0) == PhraseType::AdjectiveNoun);
  CHECK(read("light blue").tokens[0].head == 1);
  CHECK(read("turn off the light").tokens[1].relation == Relation::Particle);
}

TEST_CASE("a preposition between a verb and its object becomes the verb's particle") {
  constexpr std::string_view kPhrase = "switch off music";
  Reading parsed;
  english().analyzer.tokenizeWords(kPhrase, parsed.workspace, parsed.tokens);
  ignoreCapitals(parsed.tokens);
  english().analyzer.parse(parsed.tokens, parsed.workspace);
  REQUIRE((parsed.tokens[1].relation == Relation::Case && parsed.tokens[2].relation == Relation::Obj));
  const Token particle = read(kPhrase).tokens[1];
  CHECK((particle.relation == Relation::Particle && particle.head == 0));
}

TEST_CASE("a given type overrides the analyzer") {
  for (size_t i = 0; i < kPhraseTypeCount; ++i) {
    const auto type = static_cast<PhraseType>(i);
    CHECK(read("water bottle", type).typeAt(shapeOf(type).headFirst ? 1 : 0) == type);
  }
  CHECK(read("water the big plant", PhraseType::VerbObject).typeAt(3) == PhraseType::VerbObject);
}

TEST_CASE("a typo is corrected only when that is clearly right") {
  for (const auto& [typo, word] : {std::pair{"resturant", "restaurant"},
                                   {"pasword", "password"},
                                   {"adress", "address"},
                                   {"acknowledg", "acknowledge"},
                                   {"passwrods", "passwords"}}) {
    // A typo that the corpus often has may be stored as a spelling, and need no correction.
    CHECK((read(typo).words == read(word).words && read(word).words[0] != kNone));
  }
  for (const char* word : {"xj900", "zorblax", "qwrt", "restaurants", "\u6771\u4EAC"})
    CHECK_FALSE(read(word).tokens[0].corrected);
}

TEST_CASE("every word of any text is in one tree for each sentence") {
  const std::array<std::string_view, 12> pieces = {"of ", "the ", "dog",    " ",    ". ",         "\u2026",
                                                   "-",   "'s",   "\u00BD", "\xFF", "\U0001F600", "not "};
  Random random(5);
  for (int round = 0; round < 60; ++round) {
    std::string text;
    for (uint32_t count = random.below(round == 0 ? 2000 : 30); count > 0; --count)
      text += pieces[random.below(pieces.size())];
    const Reading reading = read(text);
    size_t opened = 0;
    size_t closed = 0;
    foldTrees(reading, [&](uint32_t, size_t) { ++opened; }, [&](uint32_t, size_t) { ++closed; });
    CHECK((opened == reading.tokens.size() && closed == opened));
  }
}

}  // namespace kenning::testing
