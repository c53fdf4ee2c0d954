#include "support/testing.h"

namespace kenning::testing {
namespace {

Terms termsOf(std::string_view text) {
  Scratch scratch;
  english().readTerms(text, {}, scratch);
  return scratch.terms;
}

/// A term that stands out is marked with a star.
std::string formsOf(std::string_view text) {
  std::vector<std::string> forms;
  for (const Term& term : termsOf(text)) forms.push_back(term.form + (term.standsOut ? "*" : ""));
  return fmt::to_string(fmt::join(forms, " "));
}

}  // namespace

TEST_CASE("joined words and units are read as their spaced forms are") {
  for (const auto& [joined, spaced] :
       std::vector<std::pair<std::string, std::string>>{{"resetPassword", "reset password"},
                                                        {"shipping_address", "shipping address"},
                                                        {"billingaddress", "billing address"},
                                                        {"getUserProfile", "get user profile"},
                                                        {"iPhone15", "iPhone 15"},
                                                        {"nodejs", "node js"},
                                                        {"node.js", "node js"},
                                                        {"tshirt", "t shirt"},
                                                        {"T-shirts", "t shirts"},
                                                        {"signup", "sign up"},
                                                        {"check-box", "check box"},
                                                        {"128gb", "128 gb"},
                                                        {"2.5mg", "2.5 mg"},
                                                        {"mp3", "mp 3"},
                                                        {"won't", "will not"},
                                                        {"cannot", "can not"},
                                                        {"dont", "do not"}}) {
    CHECK(formsOf(joined) == formsOf(spaced));
  }
  CHECK(formsOf("XMLParser") == "xml parser");
  CHECK(formsOf("edit or sign, up") == "edit or sign up");
}

TEST_CASE("a number keeps its sign, point and marks") {
  CHECK(formsOf("-5 (−7) 5% .5 -.25 1,000 1,2 3.5. 2024-01-02 a-5") ==
        "-5 -7 5 % 0.5 -0.25 1000 1 2 3.5 2024-01-02 a 5");
}

TEST_CASE("capitals stand out only where the text is not all capitals or a title") {
  CHECK(formsOf("IT Manager") == "it* manager");
  CHECK(formsOf("US") == "us*");
  CHECK(formsOf("IT IS A DOG") == "it is a dog");
  CHECK(formsOf("It's A Dog I Like") == "it 's a dog i like");
  CHECK(formsOf("vitamin A deficiency") == "vitamin a* deficiency");
  CHECK(formsOf("VITAMIN A") == "vitamin a*");
  CHECK(formsOf("use .NET, c++ or C#") == "use .net c++ or c#");
}

TEST_CASE("an emoji is one term, however it is repeated or toned") {
  CHECK(formsOf("ok \U0001F44D\U0001F3FD\U0001F44D \U0001F1EB\U0001F1F7") ==
        "ok \U0001F44D \U0001F1EB\U0001F1F7");
}

TEST_CASE("typos are corrected, and real, joined and half-typed words are not") {
  CHECK(formsOf("ordr chep flite pasword fotograph") == "order cheap flight password photograph");
  for (const char* word : {"pabst", "sso", "debounce", "venmo", "passw", "refu", "deliv", "runni"})
    CHECK(formsOf(word) == word);
  CHECK(formsOf("lockId") == "lock id");
  for (const char* word : {"signin", "autopay"}) {
    std::string forms = formsOf(word);
    std::erase(forms, ' ');
    CHECK(forms == word);
  }
  CHECK(formsOf("ordr7q9") == "ordr 7 q 9");
}

TEST_CASE("no beginning of a common word is corrected to another word") {
  const Vocabulary& vocabulary = english().vocabulary;
  for (uint32_t word = 0; word < 6000; word += 7) {
    const std::string_view lemma = vocabulary.lemma(word);
    for (size_t length = 3; length < lemma.size(); ++length) {
      const auto correction = english().speller.correct(lemma.substr(0, length));
      const bool longAndCompleted =
          correction && length >= 8 && correction->text.starts_with(lemma.substr(0, length));
      if (correction) CHECK((vocabulary.lemma(correction->word) == lemma || longAndCompleted));
    }
  }
}

TEST_CASE("terms of random text lie in order within it") {
  const std::vector<std::string_view> parts = {
      "sign", "Up", "A", "5",      "0",      ".",      "-",          ",",    "'",    "n't",         " ",
      " ",    "+",  "#", "\u00E9", "\uFB01", "\u00BD", "\U0001F1EB", "\xFF", "ordr", "emailaddress"};
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (uint32_t count = random.below(12); count > 0; --count) text += parts[random.below(parts.size())];
    const Terms terms = termsOf(text);
    CHECK(
        (std::ranges::is_sorted(terms, {}, &Term::begin) && std::ranges::all_of(terms, [&](const Term& term) {
           return !term.form.empty() && term.begin <= term.end && term.end <= text.size();
         })));
  }
}

}  // namespace kenning::testing
