#include "diagram.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/hash.h"

namespace sf {
namespace {

uint64_t key_of(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

template <class Table, class Compute>
const auto& remembered(Table& table, uint64_t key, Compute compute) {
  if (auto known = table.find(key); known != table.end()) return known->second;
  auto result = compute();
  return table[key] = std::move(result);
}

}  // namespace

uint32_t Diagram::add_unknown(uint32_t candidates) {
  restrictions_.emplace_back();
  sizes_.push_back(candidates);
  return sizes_.size() - 1;
}

Diagram::Set Diagram::make(Node node) {
  std::vector<Edge>& edges = node.edges;
  std::erase_if(edges, [](Edge edge) { return edge.rest == kNone; });
  if (edges.empty()) return kNone;
  if (std::ranges::count(edges, edges[0].rest, &Edge::rest) == candidates(node.unknown)) return edges[0].rest;
  uint64_t hash = hash_words(edges.data(), edges.size(), node.unknown);
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
    const Node& other = nodes_[known->second];
    if (other.unknown == node.unknown && other.edges == edges) return known->second;
  }
  nodes_.push_back(std::move(node));
  return by_hash_.emplace(hash, nodes_.size() - 1)->second;
}

// The choice is of the set's first unknown, or of an earlier one.
Diagram::Set Diagram::follow(Set set, Choice choice) const {
  const Node& node = nodes_[set];
  if (node.unknown != choice.unknown) return set;
  auto edge = std::ranges::lower_bound(node.edges, choice.candidate, {}, &Edge::candidate);
  return edge != node.edges.end() && edge->candidate == choice.candidate ? edge->rest : kNone;
}

Diagram::Set Diagram::among(uint32_t unknown, std::span<const uint32_t> candidates) {
  Node node{unknown, {}};
  for (uint32_t candidate : candidates) node.edges.push_back({candidate, kAll});
  return make(std::move(node));
}

// The cubes agree in their first `depth` choices, which are left out of the result.
Diagram::Set Diagram::any_of(std::span<Cube> cubes, size_t depth) {
  if (std::ranges::any_of(cubes, [&](const Cube& cube) { return cube.size() == depth; })) return kAll;
  auto choice_in = [depth](const Cube& cube) { return cube[depth]; };
  std::ranges::sort(cubes, {}, choice_in);
  Set set = kNone;
  for (auto from = cubes.begin(); from != cubes.end();) {
    Node node{choice_in(*from).unknown, {}};
    while (from != cubes.end() && choice_in(*from).unknown == node.unknown) {
      Choice choice = choice_in(*from);
      auto to = std::ranges::upper_bound(from, cubes.end(), choice, {}, choice_in);
      node.edges.push_back({choice.candidate, any_of({from, to}, depth + 1)});
      from = to;
    }
    set = either(set, make(std::move(node)));
  }
  return set;
}

Diagram::Set Diagram::both(Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == kNone || a == kAll || a == b) return a == kNone ? kNone : b;
  return remembered(intersections_, key_of(a, b), [&] {
    auto rank = [&](Set set) { return std::pair(nodes_[set].unknown, nodes_[set].edges.size()); };
    if (rank(b) < rank(a)) std::swap(a, b);
    Node node = nodes_[a];
    for (Edge& edge : node.edges) edge.rest = both(edge.rest, follow(b, {node.unknown, edge.candidate}));
    return make(std::move(node));
  });
}

Diagram::Set Diagram::either(Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == kNone || a == kAll || a == b) return a == kAll ? kAll : b;
  return remembered(unions_, key_of(a, b), [&] {
    Node node{std::min(nodes_[a].unknown, nodes_[b].unknown), {}};
    std::vector<uint32_t> all;
    std::ranges::set_union(options(a, node.unknown), options(b, node.unknown), std::back_inserter(all));
    for (uint32_t candidate : all) {
      Choice choice{node.unknown, candidate};
      node.edges.push_back({candidate, either(follow(a, choice), follow(b, choice))});
    }
    return make(std::move(node));
  });
}

// By halves, as adding them one by one would copy a growing node each time.
Diagram::Set Diagram::any_of(std::span<const Set> sets) {
  if (sets.size() < 2) return sets.empty() ? kNone : sets[0];
  return either(any_of(sets.first(sets.size() / 2)), any_of(sets.subspan(sets.size() / 2)));
}

Diagram::Set Diagram::given(Set set, Choice choice) {
  if (nodes_[set].unknown >= choice.unknown) return follow(set, choice);
  return remembered(restrictions_[choice.unknown], key_of(set, choice.candidate), [&] {
    Node node = nodes_[set];
    for (Edge& edge : node.edges) edge.rest = given(edge.rest, choice);
    return make(std::move(node));
  });
}

const std::vector<uint32_t>& Diagram::options(Set set, uint32_t unknown) {
  const Node& node = nodes_[set];
  return remembered(options_, key_of(node.unknown > unknown ? kAll : set, unknown), [&] {
    std::vector<uint32_t> found;
    if (node.unknown > unknown) {
      found.resize(candidates(unknown));
      std::iota(found.begin(), found.end(), 0);
    } else if (node.unknown == unknown) {
      for (Edge edge : node.edges) found.push_back(edge.candidate);
    } else {
      Set last = kNone;
      for (Edge edge : node.edges) {
        if (std::exchange(last, edge.rest) != edge.rest)
          std::ranges::copy(options(edge.rest, unknown), std::back_inserter(found));
      }
      std::ranges::sort(found);
      found.erase(std::unique(found.begin(), found.end()), found.end());
    }
    return found;
  });
}

}  // namespace sf
