// How a program's file stores the instructions of a jitcode, in about a seventh of their size.
//
// An instruction is 16 words, and most of them equal those of the last similar instruction, its
// model. So it is stored as that model's number, a mask of the words that differ, and those
// differences in LEB128. Each function stands alone, so that the run time expands only those that
// it runs.
#pragma once

#include <vector>

#include "jitcode/format.hpp"

namespace weft::jitcode {

/// Appends to `bytes`.
void compress(std::span<const Instruction> code, std::vector<std::uint8_t>& bytes);
void expand(const std::uint8_t* bytes, std::span<Instruction> code);

}  // namespace weft::jitcode
