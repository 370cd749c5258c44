// The binary-trees workload, on this heap, on malloc and free, and on Boehm's collector: many
// short-lived trees of each size, beside one that lives long. Each runs with its default options.
#include <vector>

#ifdef WEFT_HAVE_BOEHM
#include <gc/gc.h>
#endif

#include "measure.hpp"
#include "tree.hpp"

namespace bench {
namespace {

struct Node {
  Node* left;
  Node* right;
};

template <void* (*Allocate)(std::size_t)>
Node* make_nodes(int depth) {
  Node* const left = depth > 0 ? make_nodes<Allocate>(depth - 1) : nullptr;
  Node* const right = depth > 0 ? make_nodes<Allocate>(depth - 1) : nullptr;
  return new (Allocate(sizeof(Node))) Node{left, right};
}

std::size_t count(const Node* tree) {
  return tree->left == nullptr ? 1 : 1 + count(tree->left) + count(tree->right);
}

std::size_t count(const weft::Root& tree) { return count_nodes(tree.get()); }
std::size_t count(weft::Ref tree) { return count_nodes(tree); }

struct OnWeft {
  using Kept = weft::Root;
  static weft::Ref make(int depth) { return make_tree(depth); }
  static void drop(weft::Ref /*tree*/) {}

  weft::Heap heap;
};

struct OnMalloc {
  using Kept = Node*;
  static Node* make(int depth) { return make_nodes<std::malloc>(depth); }
  static void drop(Node* tree) {
    if (tree->left != nullptr) {
      drop(tree->left);
      drop(tree->right);
    }
    std::free(tree);
  }
};

#ifdef WEFT_HAVE_BOEHM
struct OnBoehm {
  OnBoehm() {
    GC_set_all_interior_pointers(0);  // Or it would pad each node to twice its size.
    GC_INIT();
  }

  using Kept = Node*;
  static Node* make(int depth) { return make_nodes<GC_malloc>(depth); }
  static void drop(Node* /*tree*/) {}
};
#endif

template <class Memory>
[[gnu::noinline]] void use_one_tree(int depth) {
  const auto tree = Memory::make(depth);
  require(count(tree) == nodes_in_tree(depth), "a tree lost nodes");
  Memory::drop(tree);
}

template <class Memory>
double time_trees(int depth) {
  constexpr int least_depth = 4;
  return seconds_for([depth] {
    [[maybe_unused]] const Memory memory;
    use_one_tree<Memory>(depth + 1);
    const auto kept = typename Memory::Kept(Memory::make(depth));
    for (int small = least_depth; small <= depth; small += 2) {
      for (int i = 0; i < 1 << (depth - small + least_depth); ++i) {
        use_one_tree<Memory>(small);
      }
    }
    require(count(kept) == nodes_in_tree(depth), "the long-lived tree lost nodes");
  });
}

struct Contender {
  std::string_view name;
  double (*time)(int depth);
  double best = std::numeric_limits<double>::infinity();
};

}  // namespace

void binary_trees() {
  for (const int depth : {16, 18, 21}) {
    std::vector<Contender> all{{"weft", time_trees<OnWeft>}, {"malloc", time_trees<OnMalloc>}};
#ifdef WEFT_HAVE_BOEHM
    all.push_back({"Boehm", time_trees<OnBoehm>});
#endif
    const int rounds = depth < 20 ? 4 * repeats : repeats;  // Short runs are noisier.
    for (int round = 0; round < rounds; ++round) {
      for (Contender& each : all) {
        each.best = std::min(each.best, in_child([&] { return each.time(depth); }));
      }
    }
    const double ours = all.front().best;
    for (const Contender& rival : std::span(all).subspan(1)) {
      print_row(fmt::format("binary trees of depth {}: {} / weft", depth, rival.name),
                fmt::format("{:.3f} s / {:.3f} s", rival.best, ours), result_of(rival.best / ours));
    }
  }
#ifndef WEFT_HAVE_BOEHM
  print_row("binary trees: Boehm", "skipped: no libgc-dev");
#endif
}

}  // namespace bench
