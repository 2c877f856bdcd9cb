// Remembers the results of a model's helpers, as models parse the same board again for every move.
//
// Nothing is known of a helper beforehand. A call is remembered only if it is seen to leave its arguments and
// the globals as they were, and to return nothing mutable that existed before it. A later call with the same
// data then gets a copy of the result. A helper for which this does not pay is left alone for ever longer.
#pragma once

#include <vector>

#include "kernel.h"
#include "runtime/remember.h"
#include "support/id_table.h"

namespace sf {

// A call's arguments as words that are equal only if the function could not tell the arguments apart.
class Fingerprint {
 public:
  // False if they are too large, share a container, or hold something that cannot be compared.
  bool take(Items arguments);

  Items words() const { return {words_.data(), size_}; }
  // Those that will not outlast the transition unless they are kept.
  const std::vector<Value>& strings() const { return strings_; }
  bool reads_grid() const { return reads_grid_; }

 private:
  static constexpr size_t kMostWords = 4096, kDeepest = 32;

  bool add(Value value);
  bool add_object(Object* object);
  bool add_all(Items values);
  bool add_bytes(const void* bytes, size_t count);
  bool add_storage(const Object* owner, const void* storage);
  bool add_word(uint64_t word);

  std::vector<Value> words_ = std::vector<Value>(kMostWords);
  std::vector<Object*> visited_;
  std::vector<Value> strings_;
  size_t size_ = 0, depth_ = 0;
  bool reads_grid_ = false;
};

// A result, ready to be copied. Its immutable parts, and the storage of its flat containers, are shared by
// all copies. The rest is one block, with pointers into itself that need moving.
struct Blueprint {
  Value root;
  bool root_is_inside;
  uint32_t size, pointer_count;
  const uint64_t* block;
  const uint32_t* pointers;

  // Declines for a result that cannot be copied, or holds a container that was made below `watermark`.
  static Blueprint of(Value result, const char* watermark);
  Value copy() const;
};

class Memo {
 public:
  Value call(MemoSite& site, Body body, Items arguments);

  void begin_transition();
  // Storage that fingerprints know by address has been reused.
  void forget();
  void set_grid(sf_grid grid) { grid_ = grid, is_grid_checked_ = false; }
  // What the helpers read may have changed, and globals may now point to what is here.
  void after_global_writes();
  // Nothing points here any more.
  void reset();

  // Declines when full.
  void* allocate(size_t bytes);
  bool holds(const void* address) const { return memory_.holds(address); }
  bool is_grid(const void* address) const { return address >= grid_ && address < grid_ + SF_CELLS; }
  size_t bytes() const { return most_used_; }

  std::vector<MemoSite> sites;

 private:
  struct Entry {
    const MemoSite* site;
    uint64_t grid_number;
    Items key;
    Blueprint result;
  };

  uint64_t grid_number();
  Value call_and_keep(MemoSite& site, Body body, Items arguments, Entry entry, uint64_t hash);

  static constexpr int kIndexBits = 13;
  std::vector<const Entry*> index_ = std::vector<const Entry*>(1 << kIndexBits);
  Pages memory_{32 << 20, Pages::Use::kSome};
  size_t used_ = 0, pinned_ = 0, most_used_ = 0, room_ = 1 << 20;
  size_t hits_ = 0;
  bool is_full_ = false;
  Fingerprint fingerprint_;

  // Transitions from the same grid have the same number.
  sf_grid grid_ = nullptr;
  bool is_grid_checked_ = false;
  uint64_t grid_number_ = 1;
  std::vector<uint8_t> numbered_grid_ = std::vector<uint8_t>(SF_CELLS);
};

}  // namespace sf
