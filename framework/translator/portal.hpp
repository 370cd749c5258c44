// Splits a portal at its merge points, so that execution can leave at one and come back at another.
//
//   call @merge_point(@driver, %pc)          %all = call @site(0, @driver, 1, %pc, %head)
//   use %pc, %head                     =>    %pc2 = extractvalue %all, 0
//                                            %head2 = extractvalue %all, 1
//                                            use %pc2, %head2
//
// Afterwards no value lives across a site: it takes the greens and the reds, and returns them. The
// jitcodes and the native code are both made from this form, and so they agree on the reds.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace weft::translator {

/// A view of a site's call.
class SiteCall {
 public:
  using Uses = llvm::iterator_range<llvm::Use*>;

  explicit SiteCall(llvm::CallInst& call) : call_(call) {}

  [[nodiscard]] unsigned number() const { return constant(0); }
  [[nodiscard]] llvm::Value* driver() const { return call_.getArgOperand(1); }
  [[nodiscard]] unsigned green_count() const { return constant(2); }
  [[nodiscard]] Uses greens() const {
    return llvm::make_range(values().begin(), values().begin() + green_count());
  }
  /// The greens, then the reds.
  [[nodiscard]] Uses values() const { return llvm::drop_begin(call_.args(), 3); }

 private:
  [[nodiscard]] unsigned constant(unsigned index) const {
    return llvm::cast<llvm::ConstantInt>(call_.getArgOperand(index))->getZExtValue();
  }

  llvm::CallInst& call_;
};

/// Numbers the sites from `site_count` on, and adds them to it. Throws SourceError.
void split_portal(llvm::Function& portal, unsigned& site_count);

}  // namespace weft::translator
