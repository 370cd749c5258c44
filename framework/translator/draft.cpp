#include "translator/draft.hpp"

#include <utility>

namespace weft::translator {

void Drafter::write(Draft draft) {
  draft.instruction.source = source_;
  code_.push_back(std::move(draft));
}

Drafter::Label Drafter::new_label() {
  positions_.emplace_back();
  return positions_.size() - 1;
}

Drafter::Label Drafter::side_path(Draft draft) {
  draft.instruction.source = source_;
  return side_paths_.emplace_back(new_label(), std::move(draft)).first;
}

void Drafter::write_side_paths() {
  for (auto& [label, draft] : std::exchange(side_paths_, {})) {
    bind(label);
    code_.push_back(std::move(draft));
  }
}

std::vector<Draft> Drafter::finish() {
  for (Draft& draft : code_) {
    draft.instruction.target = positions_[draft.instruction.target];
    draft.instruction.otherwise = positions_[draft.instruction.otherwise];
    if (draft.instruction.kind == jitcode::Kind::Switch) {
      for (std::size_t index = 1; index < draft.list.size(); index += 2) {
        draft.list[index] = static_cast<jitcode::Operand>(positions_[draft.list[index]]);
      }
    }
  }
  return std::move(code_);
}

}  // namespace weft::translator
