// Pure operations on edge values, with results that do not come from `ir::compute`.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ir/text.hpp"

namespace weft::testing {

struct KnownResult {
  std::string_view operation;
  std::string_view result;

  [[nodiscard]] ir::Value expected() const {
    return ir::parse("entry b0():\nfinish " + std::string(result)).blocks[0].operations[0].left();
  }

  /// Does the operation on constants, and finishes with its result.
  [[nodiscard]] ir::Trace trace() const {
    return ir::parse("entry b0():\nv0:" + to_text(expected().type()) + " = " +
                     std::string(operation) + "\nfinish v0");
  }
};

inline constexpr auto known_results = std::to_array<KnownResult>({
    {"add 0x7fffffffffffffff, 1", "0x8000000000000000"},
    {"add true, true", "false"},
    {"sub 0:i24, 1:i24", "0xffffff:i24"},
    {"mul 3:i3, 3:i3", "1:i3"},
    {"sdiv -7:i8, 2:i8", "-3:i8"},
    {"udiv -7:i8, 2:i8", "124:i8"},
    {"srem -7:i33, 2:i33", "-1:i33"},
    {"srem 7, -2", "1"},
    {"urem -1, 10", "5"},
    {"and 12, 10", "8"},
    {"or 12, 10", "14"},
    {"xor 12, 10", "6"},
    {"shl 1, 64", "1"},
    {"shl 1:i24, 25:i24", "2:i24"},
    {"shl 0x81:i8, 1:i8", "2:i8"},
    {"lshr -128:i8, 7:i8", "1:i8"},
    {"ashr -128:i8, -1:i8", "-1:i8"},
    {"rotl 0x81:i8, 9:i8", "3:i8"},
    {"rotl 4:i3, 7:i3", "1:i3"},
    {"rotl 5, 64", "5"},
    {"popcount -1:i24", "24:i24"},
    {"clz 0", "64"},
    {"clz 1:i24", "23:i24"},
    {"ctz 0:i5", "5:i5"},
    {"ctz 0x8000000000000000", "63"},
    {"eq -1:i8, 255:i8", "true"},
    {"slt true, false", "true"},
    {"slt 127:i8, -128:i8", "false"},
    {"ult 127:i8, -128:i8", "true"},
    {"add_overflows 127:i8, 1:i8", "true"},
    {"add_overflows -1, 1", "false"},
    {"add_overflows true, true", "true"},
    {"sub_overflows 0, 0x8000000000000000", "true"},
    {"sub_overflows -1, 0x8000000000000000", "false"},
    {"mul_overflows -1, 0x8000000000000000", "true"},
    {"mul_overflows -64:i8, 2:i8", "false"},
    {"mul_overflows true, true", "true"},
    {"umul_overflows 0x100000000, 0x100000000", "true"},
    {"umul_overflows 85:i8, 3:i8", "false"},
    {"umul_overflows -1, 0", "false"},
    {"fadd 0.1:f64, 0.2:f64", "0.30000000000000004:f64"},
    {"fadd 16777216:f32, 1:f32", "16777216:f32"},
    {"fsub -0:f64, 0:f64", "-0:f64"},
    {"fmul 3e38:f32, 2:f32", "0x7f800000:f32"},
    {"fdiv 1:f64, -0:f64", "0xfff0000000000000:f64"},
    {"fneg 0:f32", "-0:f32"},
    {"fabs -0:f64", "0:f64"},
    {"fsqrt 2:f32", "0x3fb504f3:f32"},
    {"feq 0:f64, -0:f64", "true"},
    {"feq 0x7fc00000:f32, 0x7fc00000:f32", "false"},
    {"flt 0x7fc00000:f32, 1:f32", "false"},
    {"fle 1:f32, 0x7fc00000:f32", "false"},
    {"fle 1:f64, 1:f64", "true"},
    {"zext -1:i3", "7:i8"},
    {"sext true", "-1:i24"},
    {"trunc 0x1fe", "false"},
    {"sitofp true", "-1:f64"},
    {"sitofp 0x4000004000000001", "0x5e800001:f32"},  // Rounding to a double first would lose it.
    {"uitofp -1", "18446744073709551616:f64"},
    {"fptosi -1.9:f64", "-1:i8"},
    {"fptosi -9223372036854775808:f64", "0x8000000000000000"},
    {"fptoui 9223372036854775808:f64", "0x8000000000000000"},
    {"fptoui -0.5:f32", "0:i8"},
    {"fconvert 0.1:f64", "0x3dcccccd:f32"},
    {"bitcast 1:f32", "0x3f800000:i32"},
    {"select false, 1, 2", "2"},
});

}  // namespace weft::testing
