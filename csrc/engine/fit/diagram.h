// Sets of assignments of a model's unknowns, as one reduced, ordered, multi-valued decision diagram.
//
// A set costs what its unknowns have to do with each other: a product of many independent ones is a chain.
// Equal sets have equal numbers. An unknown that a path leaves out may have any value there.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

namespace sf {

// An unknown and one of its candidates, each by number.
struct Choice {
  uint32_t unknown, candidate;
  auto operator<=>(const Choice&) const = default;
};

// The assignments that make these choices. They are in order.
using Cube = std::vector<Choice>;

class Diagram {
 public:
  using Set = uint32_t;
  static constexpr Set kNone = 0, kAll = 1;

  struct Edge {
    uint32_t candidate;
    Set rest;
    bool operator==(const Edge&) const = default;
  };
  struct Node {
    uint32_t unknown;
    std::vector<Edge> edges;  // In order, and none leads to kNone.
  };

  // Returns its number.
  uint32_t add_unknown(uint32_t candidates);
  uint32_t unknowns() const { return sizes_.size(); }
  uint32_t candidates(uint32_t unknown) const { return sizes_.at(unknown); }
  const Node& operator[](Set set) const { return nodes_.at(set); }

  // The unknown is one of these candidates, which are in order.
  Set among(uint32_t unknown, std::span<const uint32_t> candidates);
  // Reorders them.
  Set any_of(std::span<Cube> cubes) { return any_of(cubes, 0); }
  Set both(Set a, Set b);
  Set either(Set a, Set b);
  Set any_of(std::span<const Set> sets);
  // What the set allows of the other unknowns, once this choice is made.
  Set given(Set set, Choice choice);
  // The candidates that occur in a set that is not empty, in order. They last as long as the diagram.
  const std::vector<uint32_t>& options(Set set, uint32_t unknown);

 private:
  Set make(Node node);
  Set follow(Set set, Choice choice) const;
  Set any_of(std::span<Cube> cubes, size_t depth);

  // A deque, as an operation adds nodes while it reads others.
  std::deque<Node> nodes_{{UINT32_MAX, {}}, {UINT32_MAX, {}}};
  std::unordered_multimap<uint64_t, Set> by_hash_;
  std::vector<uint32_t> sizes_;
  std::unordered_map<uint64_t, Set> intersections_, unions_;
  std::vector<std::unordered_map<uint64_t, Set>> restrictions_;
  std::unordered_map<uint64_t, std::vector<uint32_t>> options_;
};

}  // namespace sf
