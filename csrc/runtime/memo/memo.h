// Remembers the results of a model's helpers, as models parse the same board again for every move.
//
// Nothing is known of a helper beforehand. A call is remembered only if it is seen to leave its arguments and
// the globals as they were, and to return nothing mutable that existed before it. A later call with the same
// data then gets a copy of the result. A helper for which this does not pay is left alone for ever longer.
#pragma once

#include <vector>

#include "kernel.h"
#include "prelude.h"
#include "repeats.h"
#include "support/hash.h"

namespace sf {

struct Array;
struct Set;

// A call's arguments as words that are equal only if the function could not tell the arguments apart.
class Fingerprint {
 public:
  // False if they are too large, or hold something that cannot be compared. Containers that last are known by
  // address, which is quick, unless they are of size `spelled` or less, so as to match their equals.
  // Of the `holders`, it takes only whether the arguments lead to them.
  bool take(Items arguments, uint32_t spelled = 0, Items holders = {});

  Items words() const { return {words_.data(), size_}; }
  // The mutable objects among the arguments, in the order in which they were met.
  Items containers() const { return {reinterpret_cast<const Value*>(visited_.data()), visited_.size()}; }
  bool reads_grid() const { return reads_grid_; }

 private:
  static constexpr size_t kMostWords = 4096, kDeepest = 32;

  bool add(Value value);
  bool add_object(Object* object);
  bool add_met_before(const Object* object);
  bool add_objects(Items values);
  bool add_set(Set* set);
  bool add_array(const Array* array);
  bool add_all(Items values);
  bool add_bytes(const void* bytes, size_t count);
  bool add_storage(bool is_borrowed, uint32_t size, const void* storage);
  bool add_word(uint64_t word);

  std::vector<Value> words_ = std::vector<Value>(kMostWords);
  std::vector<Object*> visited_;
  uint32_t spelled_ = 0;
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

  bool is_repeat(Items live, size_t holders);
  // The step has given a prediction, and has left the globals alone.
  void finish_step();

  void begin_transition();
  // Storage that fingerprints know by address has been reused.
  void forget();
  void begin_call(sf_grid grid, bool is_exploring) {
    grid_ = grid, is_grid_checked_ = is_noted_ = false;
    context.wants_checkpoint = is_exploring && is_worth_remembering(checkpoint_);
  }
  void forget_repeats() { repeats_.forget(); }
  // What the helpers read may have changed, and globals may now point to what is here.
  void after_global_writes();
  // Nothing points here any more.
  void reset();

  uint64_t grid_number();
  // Declines when full.
  void* allocate(size_t bytes);
  bool is_grid(const void* address) const { return address >= grid_ && address < grid_ + SF_CELLS; }

  std::vector<MemoSite> sites;
  Prelude prelude;

 private:
  struct Entry {
    const MemoSite* site;
    uint64_t grid_number;
    Items key;
    Blueprint result;
    Items reads{};  // Of unknowns, in a fit.
  };

  Value call_and_keep(MemoSite& site, Body body, Items arguments, Entry entry, uint64_t hash);

  static constexpr int kIndexBits = 13;
  std::vector<const Entry*> index_ = std::vector<const Entry*>(1 << kIndexBits);
  Pages memory_{8 << 20, Pages::Use::kSome};
  size_t used_ = 0, pinned_ = 0, room_ = 1 << 19;
  size_t hits_ = 0;
  bool is_full_ = false;
  Fingerprint fingerprint_;

  Repeats repeats_;
  MemoSite checkpoint_{};
  bool is_noted_ = false;
  int64_t noted_at_ = 0;  // If the rest of this step is being timed.
  uint32_t noted_ = 0;

  // Transitions from the same grid have the same number.
  sf_grid grid_ = nullptr, numbered_at_ = nullptr;
  bool is_grid_checked_ = false;
  uint64_t grid_number_ = 1;
  std::vector<uint8_t> numbered_grid_ = std::vector<uint8_t>(SF_CELLS);
};

}  // namespace sf
