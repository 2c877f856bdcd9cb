#include "string_table.h"

#include "heap.h"

namespace sf {
namespace {

size_t bytes_for(std::string_view text) { return sizeof(Str) + text.size(); }

}  // namespace

Strings::~Strings() {
  for (uint32_t id : used_ids_) operator delete(*by_id_.at<Str*>(id));
}

Value Strings::intern(std::string_view text, Form form, int64_t utf8_hash) {
  spend(text.size() / 8);
  auto matches = [&](uint32_t id) {
    return text_of(at(id)) == text && str_of(at(id))->is_bytes == (form == Form::Bytes);
  };
  auto create = [&] {
    if ((heap().string_bytes += bytes_for(text)) > Heap::kArenaBytes) out_of_arena();
    int64_t hash = form == Form::Utf8 ? utf8_hash : text.empty() ? 0 : hasher_(text.data(), text.size());
    if (free_ids_.empty()) free_ids_.push_back(by_id_.add());
    uint32_t id = used_ids_.emplace_back(free_ids_.back());
    free_ids_.pop_back();
    Str* string = *by_id_.at<Str*>(id) = static_cast<Str*>(operator new(bytes_for(text)));
    *string = {hash == -1 ? -2 : hash,
               static_cast<uint32_t>(text.size()),
               id,
               form == Form::Ascii,
               form == Form::Bytes,
               false};
    text.copy(reinterpret_cast<char*>(string + 1), text.size());
    bytes_ += bytes_for(text);
    return id;
  };
  Value string = at(table_.intern(hash_bytes(text.data(), text.size()), matches, create));
  if (heap().is_loading) keep(string);
  return string;
}

void Strings::collect() {
  table_.alone().clear();
  std::erase_if(used_ids_, [this](uint32_t id) {
    std::string_view text = text_of(at(id));
    if (is_kept(at(id))) return table_.alone().insert(hash_bytes(text.data(), text.size()), id), false;
    bytes_ -= bytes_for(text);
    operator delete(*by_id_.at<Str*>(id));
    free_ids_.push_back(id);
    return true;
  });
  collect_at_ = 2 * bytes_ + kLeastGarbage;
  ++collections_;
}

}  // namespace sf
