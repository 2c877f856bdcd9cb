// The table of interned strings, which threads share. Those that nothing keeps are collected now and then.
#pragma once

#include <string_view>
#include <vector>

#include "str.h"
#include "support/id_table.h"
#include "support/pool.h"

namespace sf {

class Strings {
 public:
  // CPython's own hash of a run of bytes.
  using Hasher = int64_t (*)(const void* bytes, int64_t size);
  enum class Form { Ascii, Utf8, Bytes };

  explicit Strings(Hasher hasher) : hasher_(hasher) {}
  ~Strings();

  // Only CPython can give the hash of text that is not ASCII.
  Value intern(std::string_view text, Form form, int64_t utf8_hash = 0);
  Value at(uint32_t id) const { return Value(reinterpret_cast<uint64_t>(*by_id_.at<Str*>(id)) + 6); }

  static bool is_kept(Value string) { return __atomic_load_n(&str_of(string)->is_kept, __ATOMIC_RELAXED); }
  static void keep(Value string) {
    if (!is_kept(string))
      __atomic_store_n(&const_cast<Str*>(str_of(string))->is_kept, true, __ATOMIC_RELAXED);
  }

  // Only while no transition is under way, on any thread.
  void collect_if_due() {
    if (bytes_ > collect_at_) collect();
  }
  size_t collections() const { return collections_; }

 private:
  static constexpr size_t kLeastGarbage = 2 << 20;

  void collect();

  Hasher hasher_;
  size_t collections_ = 0;
  Pool<sizeof(Str*)> by_id_;
  SharedIdTable table_;
  std::vector<uint32_t> used_ids_, free_ids_;
  size_t bytes_ = 0, collect_at_ = kLeastGarbage;
};

}  // namespace sf
