#include "heap.h"

#include "classes.h"

namespace sf {

__thread Context context;

void decline(const char* why) { throw Declined{why}; }
void out_of_arena() { decline("this much memory in one step"); }
void out_of_fuel() { decline("this much work in one step"); }

static void remember_write(Value value) {
  if (heap().written.empty()) heap().first_write_line = context.line;
  heap().written.push_back(value);
}

void note_write(Object* global) {
  global->flags &= ~kGlobal;
  remember_write(global);
}

void store_global(Value* slot, Value value) {
  *slot = value;
  remember_write(value ? value : None);
}

Heap::~Heap() {
  if (context.heap == this) context = {};
}

void Heap::begin_transition() {
  // Vector code may read a little past the last allocation.
  context = {base, arena.end() - 128, slots.data(), memo.sites.data(), kFuel, 0, 0, this};
  strings.drop_transient();
  if (set_cache.is_full()) set_cache.clear(), memo.forget();
  memo.begin_transition();
  aliases.clear();
  written.clear();
  nesting = 0;
}

void Heap::keep_all() {
  base = context.top;
  strings.keep_transient();
  memo.after_global_writes();
}

void Heap::drop_globals() {
  base = arena.begin();
  classes.clear();
  atoms.clear();
  atom_numbers.clear();
  set_cache.clear();
  memo.reset();
  begin_transition();
  define_builtin_classes();
}

}  // namespace sf
