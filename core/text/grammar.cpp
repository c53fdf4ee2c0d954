#include "text/grammar.h"

#include <algorithm>
#include <string>
#include <utility>

#include "format/names.h"

namespace kenning {
namespace {

constexpr std::array<std::pair<std::string_view, Relation>, 7> kVersion1Names = {{
    {"dobj", Relation::Obj},
    {"nsubjpass", Relation::PassiveSubject},
    {"csubjpass", Relation::Csubj},
    {"auxpass", Relation::Aux},
    {"neg", Relation::Advmod},
    {"mwe", Relation::Fixed},
    {"name", Relation::Flat},
}};

}  // namespace

Tag tagNamed(std::string_view name) {
  const auto found = std::ranges::find(kTagNames, name);
  return found == kTagNames.end() ? Tag::X : static_cast<Tag>(found - kTagNames.begin());
}

Relation relationNamed(std::string_view name) {
  for (const std::string_view candidate : {name, name.substr(0, name.find(':'))}) {
    const auto found = std::ranges::find(kRelationNames, candidate);
    if (found != kRelationNames.end()) return static_cast<Relation>(found - kRelationNames.begin());
  }
  for (const auto& [oldName, relation] : kVersion1Names) {
    if (name == oldName) return relation;
  }
  return Relation::Dep;
}

PhraseType phraseTypeNamed(std::string_view name) {
  std::array<std::string_view, kPhraseTypeCount> names;
  std::ranges::transform(kPhraseShapes, names.begin(), &PhraseShape::name);
  return static_cast<PhraseType>(positionOfName(name, names, "phrase type"));
}

std::optional<PhraseType> phraseTypeOf(Relation relation, Tag head, Tag dependent) {
  if (!isContent(head) || !isContent(dependent)) return std::nullopt;
  switch (activeVoice(relation)) {
    case Relation::Amod:
      return PhraseType::AdjectiveNoun;
    case Relation::Compound:
      return PhraseType::NounNoun;
    case Relation::Obj:
      return PhraseType::VerbObject;
    case Relation::Nsubj:
      return head == Tag::Verb ? std::optional(PhraseType::SubjectVerb) : std::nullopt;
    case Relation::Advmod:
      return PhraseType::AdverbModifier;
    case Relation::Nmod:
    case Relation::Obl:
      return PhraseType::Prepositional;
    default:
      return std::nullopt;
  }
}

}  // namespace kenning
