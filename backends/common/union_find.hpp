// Concurrent union-find without locks: Rem's rule with compare-and-swap, splitting one step at a time.
//
// A parent is never greater than its child, so there are no cycles and a root is the smallest vertex of its tree.
// A vertex's parent only ever changes to another vertex of its tree, so a stale parent is still a true relative.
// Relaxed atomics are therefore enough, and only a link needs the current value, which its swap returns.
#pragma once

#include "common/base.hpp"

namespace trommel {

template <class Atomics, class Vertex>
TROMMEL_FUNCTION void unite(Vertex* parents, Vertex u, Vertex v) {
  Vertex u_parent = Atomics::load(parents + u);
  Vertex v_parent = Atomics::load(parents + v);
  // Stopping at a common parent means that the root of a giant tree, which all threads would queue for, is not read.
  while (u_parent != v_parent) {
    if (u_parent < v_parent) {
      swap_values(u, v);
      swap_values(u_parent, v_parent);
    }
    if (u_parent == u) {
      u_parent = Atomics::compare_and_swap(parents + u, u, v_parent);
      if (u_parent == u) return;
    } else {
      const Vertex grandparent = Atomics::load(parents + u_parent);
      if (grandparent != u_parent) Atomics::store(parents + u, grandparent);
      u = u_parent;
      u_parent = grandparent;
    }
  }
}

/// Points `v` at its root, and tells whether it is one. All vertices may do this at once, but none may unite.
/// Only a vertex's own thread writes its parent, so no late write can undo a result. It writes after every step, so
/// that the threads below it jump twice as far, and a long chain costs a logarithmic number of steps.
template <class Atomics, class Vertex>
TROMMEL_FUNCTION bool point_at_root(Vertex* parents, Vertex v) {
  Vertex parent = Atomics::load(parents + v);
  if (parent == v) return true;
  while (parent != 0) {  // vertex 0 is always a root, and usually the busiest
    const Vertex grandparent = Atomics::load(parents + parent);
    if (grandparent == parent) break;
    Atomics::store(parents + v, grandparent);
    parent = grandparent;
  }
  return false;
}

}  // namespace trommel
