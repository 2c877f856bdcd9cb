#include "string_table.h"

#include "heap.h"

namespace sf {

int64_t Strings::hash_text(std::string_view text) const {
  int64_t hash = text.empty() ? 0 : hasher_(text.data(), text.size());
  return hash == -1 ? -2 : hash;
}

Value Strings::intern(std::string_view text) { return intern(text, hash_text(text), true); }

Value Strings::intern(std::string_view utf8, int64_t hash, bool is_ascii, bool is_bytes) {
  spend(utf8.size() / 8);
  auto matches = [&](uint32_t id) {
    const Str* string = pool_.at<Str>(id);
    return std::string_view(string->text(), string->size) == utf8 && string->is_bytes == is_bytes;
  };
  auto create = [&] {
    if ((transient_bytes_ += sizeof(Str) + utf8.size()) > Heap::kArenaBytes) out_of_arena();
    uint32_t id = pool_.add((sizeof(Str) + utf8.size() + 7) / 8);
    Str* string = pool_.at<Str>(id);
    *string = {hash, static_cast<uint32_t>(utf8.size()), is_ascii, is_bytes, false};
    utf8.copy(reinterpret_cast<char*>(string + 1), utf8.size());
    transient_.push_back(id);
    return id;
  };
  return Value(reinterpret_cast<uint64_t>(pool_.at<Str>(table_.intern(hash, matches, create))) + 6);
}

void Strings::keep(Value string) { const_cast<Str*>(str_of(string))->is_kept = true; }

void Strings::keep_transient() {
  for (uint32_t id : transient_) pool_.at<Str>(id)->is_kept = true;
  transient_.clear();
  transient_bytes_ = 0;
}

void Strings::erase_transient() {
  bool is_newest = true;
  for (auto id = transient_.rbegin(); id != transient_.rend(); ++id) {
    const Str* string = pool_.at<Str>(*id);
    is_newest &= !string->is_kept;
    if (!string->is_kept) table_.erase(string->hash, *id);
    if (is_newest) pool_.truncate(*id);
  }
  transient_.clear();
  transient_bytes_ = 0;
}

}  // namespace sf
