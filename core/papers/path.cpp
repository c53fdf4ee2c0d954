#include "papers/path.h"

#include <bit>

namespace kenning {
namespace {

using Step = DependencyPath::Step;

constexpr uint32_t kUpBit = 0x80;

constexpr uint32_t byteOf(Step step) {
  return (static_cast<uint32_t>(step.relation) + 1) | (step.up ? kUpBit : 0);
}
constexpr uint32_t shiftOf(size_t position) { return static_cast<uint32_t>(24 - 8 * position); }

struct Wording {
  Relation relation;
  std::string_view up;
  std::string_view down;
};

constexpr std::array<Wording, 15> kWordings = {{
    {Relation::Amod, "describes", "is described as"},
    {Relation::Compound, "names a kind of", "is of the kind"},
    {Relation::Obj, "is the object of", "has the object"},
    {Relation::Iobj, "is the recipient of", "has the recipient"},
    {Relation::Nsubj, "is the subject of", "has the subject"},
    {Relation::Advmod, "qualifies", "is qualified by"},
    {Relation::Nmod, "follows a preposition after", "has a preposition leading to"},
    {Relation::Obl, "is a circumstance of", "has the circumstance"},
    {Relation::Conj, "is listed after", "is listed before"},
    {Relation::Appos, "is another name for", "is also called"},
    {Relation::Acl, "is said of", "comes with the clause"},
    {Relation::Advcl, "is a clause of", "has the clause"},
    {Relation::Xcomp, "completes", "is completed by"},
    {Relation::Ccomp, "is reported by", "reports"},
    {Relation::Flat, "continues the name", "starts a name with"},
}};

std::string describeStep(Step step) {
  for (const Wording& wording : kWordings) {
    if (wording.relation == step.relation) return std::string(step.up ? wording.up : wording.down);
  }
  return (step.up ? "is the " : "has the ") + std::string(nameOf(step.relation)) + (step.up ? " of" : "");
}

}  // namespace

size_t DependencyPath::length() const { return kMaxSteps - static_cast<size_t>(std::countr_zero(bits_)) / 8; }

Step DependencyPath::operator[](size_t i) const {
  const uint32_t byte = bits_ >> shiftOf(i) & 0xFFU;
  return {static_cast<Relation>((byte & ~kUpBit) - 1), (byte & kUpBit) != 0};
}

bool DependencyPath::isValid() const {
  for (size_t i = 0; i < length(); ++i) {
    const Step step = (*this)[i];
    if (static_cast<size_t>(step.relation) >= kRelationNames.size() ||
        (i > 0 && step.up && !(*this)[i - 1].up))
      return false;
  }
  return true;
}

std::optional<DependencyPath> DependencyPath::then(Step step) const {
  const size_t steps = length();
  if (steps > 0) {
    const Step last = (*this)[steps - 1];
    if (last.relation == step.relation && last.up != step.up)
      return DependencyPath(bits_ ^ byteOf(last) << shiftOf(steps - 1));
    if (step.up && !last.up) return std::nullopt;
  }
  return steps == kMaxSteps ? std::nullopt
                            : std::optional(DependencyPath(bits_ | byteOf(step) << shiftOf(steps)));
}

std::optional<DependencyPath> DependencyPath::offset(Relation relation) const {
  const uint32_t first = bits_ >> shiftOf(0);
  if (first == byteOf({relation, true})) return DependencyPath(bits_ << 8U);
  if ((first & kUpBit) != 0 || length() == kMaxSteps) return std::nullopt;
  return DependencyPath(byteOf({relation, false}) << shiftOf(0) | bits_ >> 8U);
}

std::string DependencyPath::text() const {
  std::string text;
  for (size_t i = 0; i < length(); ++i) {
    text.append(i > 0 ? "\u00BB" : "").append((*this)[i].up ? "_" : "").append(nameOf((*this)[i].relation));
  }
  return text;
}

std::string DependencyPath::describe(std::string_view word) const {
  std::string text = bits_ == 0 ? "is, or stands beside," : "";
  for (size_t i = 0; i < length(); ++i)
    text.append(i > 0 ? " something that " : "").append(describeStep((*this)[i]));
  return text.append(" ").append(word);
}

}  // namespace kenning
