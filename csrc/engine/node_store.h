// The (grid, state) pairs that a search has reached, numbered in order from 1, each with the way there.
#pragma once

#include "grid_store.h"

namespace sf {

using NodeId = uint32_t;
using MoveId = uint32_t;

struct __attribute__((packed, aligned(4))) Node {
  sf_state state;
  GridId grid;
  NodeId parent;  // 0 at the start.
  MoveId move;
};

static_assert(sizeof(Node) == 20);

class NodeStore {
 public:
  explicit NodeStore(const sf_kernel& kernel) : kernel_(kernel) {}

  // The id of the first node with this grid and the same data in its state.
  NodeId add(const Node& node) {
    uint64_t identity = kernel_.identity(kernel_.self, node.state);
    auto matches = [&](NodeId id) {
      const Node& known = (*this)[id];
      return known.grid == node.grid &&
             (known.state == node.state || kernel_.identity(kernel_.self, known.state) == identity);
    };
    return table_.intern(mix(identity, node.grid), matches, [&] {
      NodeId id = pool_.add();
      *pool_.at<Node>(id) = node;
      return id;
    });
  }

  const Node& operator[](NodeId id) const { return *pool_.at<Node>(id); }
  size_t size() const { return table_.size(); }
  size_t bytes() const { return pool_.bytes() + table_.bytes(); }

 private:
  const sf_kernel& kernel_;
  Pool<sizeof(Node)> pool_;
  IdTable table_;
};

}  // namespace sf
