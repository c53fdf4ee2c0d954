// The Universal Dependencies categories that Kenning reasons about.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kenning {

enum class Tag : uint8_t {
  Adj,
  Adp,
  Adv,
  Aux,
  Cconj,
  Det,
  Intj,
  Noun,
  Num,
  Part,
  Pron,
  Propn,
  Punct,
  Sconj,
  Sym,
  Verb,
  X
};

inline constexpr std::array<std::string_view, 17> kTagNames = {
    "ADJ",  "ADP",  "ADV",   "AUX",   "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"};

/// The universal relations, and the three subtypes that change a phrase's meaning.
enum class Relation : uint8_t {
  Acl,
  Advcl,
  Advmod,
  Amod,
  Appos,
  Aux,
  Case,
  Cc,
  Ccomp,
  Clf,
  Compound,
  Conj,
  Cop,
  Csubj,
  Dep,
  Det,
  Discourse,
  Dislocated,
  Expl,
  Fixed,
  Flat,
  Goeswith,
  Iobj,
  List,
  Mark,
  Nmod,
  Nsubj,
  Nummod,
  Obj,
  Obl,
  Orphan,
  Parataxis,
  Punct,
  Reparandum,
  Root,
  Vocative,
  Xcomp,
  Particle,
  PassiveSubject,
  Agent
};

inline constexpr std::array<std::string_view, 40> kRelationNames = {
    "acl",       "advcl",      "advmod",   "amod",     "appos", "aux",          "case",       "cc",
    "ccomp",     "clf",        "compound", "conj",     "cop",   "csubj",        "dep",        "det",
    "discourse", "dislocated", "expl",     "fixed",    "flat",  "goeswith",     "iobj",       "list",
    "mark",      "nmod",       "nsubj",    "nummod",   "obj",   "obl",          "orphan",     "parataxis",
    "punct",     "reparandum", "root",     "vocative", "xcomp", "compound:prt", "nsubj:pass", "obl:agent"};

/// The kinds of head and dependent that have a composition tensor of their own.
enum class PhraseType : uint8_t {
  AdjectiveNoun,
  NounNoun,
  VerbObject,
  SubjectVerb,
  AdverbModifier,
  Prepositional
};

struct PhraseShape {
  std::string_view name;
  Relation relation;
  Tag head;
  Tag dependent;
  bool headFirst;
};

inline constexpr std::array<PhraseShape, 6> kPhraseShapes = {{
    {"adjective-noun", Relation::Amod, Tag::Noun, Tag::Adj, false},
    {"noun-noun", Relation::Compound, Tag::Noun, Tag::Noun, false},
    {"verb-object", Relation::Obj, Tag::Verb, Tag::Noun, true},
    {"subject-verb", Relation::Nsubj, Tag::Verb, Tag::Noun, false},
    {"adverb-modifier", Relation::Advmod, Tag::Adj, Tag::Adv, false},
    {"prepositional", Relation::Nmod, Tag::Noun, Tag::Noun, true},
}};

inline constexpr size_t kPhraseTypeCount = kPhraseShapes.size();

constexpr std::string_view nameOf(Tag tag) { return kTagNames[static_cast<size_t>(tag)]; }
constexpr std::string_view nameOf(Relation relation) { return kRelationNames[static_cast<size_t>(relation)]; }
constexpr const PhraseShape& shapeOf(PhraseType type) { return kPhraseShapes[static_cast<size_t>(type)]; }

constexpr bool isNoun(Tag tag) { return tag == Tag::Noun || tag == Tag::Propn; }
constexpr bool isContent(Tag tag) {
  return isNoun(tag) || tag == Tag::Verb || tag == Tag::Adj || tag == Tag::Adv;
}

/// An unknown name is `X`.
Tag tagNamed(std::string_view name);

/// Takes subtypes and version 1 names too. An unknown name is `Dep`.
Relation relationNamed(std::string_view name);

/// Throws for an unknown name.
PhraseType phraseTypeNamed(std::string_view name);

/// The relation of the same meaning in the active voice: the passive's subject is the object.
constexpr Relation activeVoice(Relation relation) {
  if (relation == Relation::PassiveSubject) return Relation::Obj;
  return relation == Relation::Agent ? Relation::Nsubj : relation;
}

std::optional<PhraseType> phraseTypeOf(Relation relation, Tag head, Tag dependent);

}  // namespace kenning
