// The table of interned strings. Those that a transition makes are dropped after it, unless it keeps one.
#pragma once

#include <array>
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

  explicit Strings(Hasher hasher) : hasher_(hasher) {}

  // `text` is ASCII.
  Value intern(std::string_view text);
  Value intern(std::string_view utf8, int64_t hash, bool is_ascii, bool is_bytes = false);
  Value intern_bytes(std::string_view bytes) { return intern(bytes, hash_text(bytes), false, true); }
  // For a C++ string literal, which is remembered by its address.
  Value literal(std::string_view text) {
    Literal& known = literals_[reinterpret_cast<uint64_t>(text.data()) * 0x9e3779b97f4a7c15 >> 56];
    if (known.address != text.data()) {
      known = {text.data(), intern(text)};
      keep(known.string);
    }
    return known.string;
  }

  void keep(Value string);
  void keep_transient();
  void drop_transient() {
    if (!transient_.empty()) erase_transient();
  }
  size_t bytes() const { return pool_.bytes() + table_.bytes(); }

 private:
  struct Literal {
    const char* address;
    Value string;
  };

  int64_t hash_text(std::string_view text) const;
  void erase_transient();

  Hasher hasher_;
  std::array<Literal, 256> literals_{};
  Pool<8> pool_;
  IdTable table_;
  std::vector<uint32_t> transient_;
  size_t transient_bytes_ = 0;
};

}  // namespace sf
