#include "bfs.h"

#include <thread>

#include "status.h"

namespace sf {
namespace {

constexpr size_t kTransitionsPerChunk = 128, kChunksPerThread = 32, kPrefetchDistance = 16;
// A thread is worth starting for this much work. Between rounds, the kernel has its helpers to itself.
constexpr double kSecondsPerThread = 200e-6, kSecondsPerChunk = 0.002, kSecondsPerRound = 0.1;
constexpr double kSecondsAlone = 0.01;
// A helper's own caches come to a few megabytes, which should be a small part of the memory.
constexpr size_t kBytesPerThread = 16 << 20;

}  // namespace

Bfs::Bfs(const sf_kernel& kernel, const Position& start, Repertoire repertoire)
    : kernel_(kernel), repertoire_(std::move(repertoire)), nodes_(kernel), chunks_(1) {
  expanders_.emplace_back(nodes_, grids_, repertoire_);
  Bands bands = grids_.add(start.grid.data());
  sf_state state = start.state;
  std::vector<uint8_t> key(kLongestBands + state.size);
  uint8_t* end = std::copy_n(state.bytes, state.size, write_bands(key.data(), bands));
  nodes_.add({NodeStore::kFirst, 0, {key.data(), end}}, hash_node(bands, kernel.hash(kernel.self, state)));
}

Search Bfs::run(const Limits& limits) {
  limits_ = limits;
  budget_.emplace(limits.seconds, limits.bytes);
  limits_.threads = std::min(limits.threads, 1 + budget_->room() / kBytesPerThread);
  try {
    search();
  } catch (const std::bad_alloc&) {
    result_.outcome = "memory";
  }
  if (clearing_) result_.plan = plan_to(*clearing_);
  result_.states = nodes_.size();
  result_.optimal = result_.plan && !has_macros_ && !time_outs_ && !skipped_a_node_;
  return result_;
}

bool Bfs::is_repeatable(bool compares_states, double seconds) {
  Budget budget(seconds, SIZE_MAX / 2);
  return recheck_.passes(kernel_, expanders_[0], compares_states, budget);
}

void Bfs::search() {
  while (!result_.outcome) {
    if (expanded_ == nodes_.size()) {
      result_.outcome = time_outs_ || skipped_a_node_ ? "incomplete" : "exhausted";
    } else if (result_.depth == limits_.depth) {
      result_.outcome = "depth";
    } else {
      for (size_t layer_end = nodes_.size(); expanded_ < layer_end && !is_over_limits();) {
        size_t count = layer_end - expanded_;
        std::vector<const sf_kernel*> helpers = ready_helpers(count);
        expanded_ += helpers.size() > 1 ? expand_together(count, helpers) : expand_alone(count);
      }
      result_.depth += !result_.outcome || clearing_;
    }
  }
}

size_t Bfs::nodes_per_chunk() const {
  return std::max<size_t>(1, kTransitionsPerChunk * expanded_ / (result_.transitions + expanded_ + 1));
}

void Bfs::claim(Chunk& chunk, size_t nodes) {
  chunk.node = last_claimed_ = last_claimed_ ? nodes_.after(last_claimed_) : NodeStore::kFirst;
  chunk.nodes_left = nodes;
  chunk.move = 0;
  while (--nodes) last_claimed_ = nodes_.after(last_claimed_);
}

size_t Bfs::expand_alone(size_t count) {
  count = std::min(count, nodes_per_chunk());
  claim(chunks_[0], count);
  finish(chunks_[0], true);
  return count;
}

// Each new helper copies the model's globals, which is allowed a share of the time so far.
std::vector<const sf_kernel*> Bfs::ready_helpers(size_t count) {
  std::vector<const sf_kernel*> helpers;
  double now = elapsed();
  size_t useful = expanded_ ? now / expanded_ * count / kSecondsPerThread : 0;
  size_t wanted = std::min({limits_.threads, useful, count / nodes_per_chunk()});
  bool may_hire = now > kSecondsAlone;
  // Once there are helpers, the kernel does its housekeeping when it is asked for the first.
  if (!kernel_.helper || (expanders_.size() == 1 && (wanted < 2 || !may_hire))) return helpers;
  while (helpers.size() < std::max<size_t>(wanted, 1)) {
    bool is_new = helpers.size() == expanders_.size();
    if (is_new && hiring_seconds_ > now / 4) break;
    double before = elapsed();
    const sf_kernel* helper = kernel_.helper(kernel_.self, helpers.size());
    if (!helper && is_new) limits_.threads = helpers.size();
    if (!helper) break;
    helpers.push_back(helper);
    if (is_new) expanders_.emplace_back(nodes_, grids_, repertoire_), hiring_seconds_ += elapsed() - before;
  }
  result_.threads = std::max(result_.threads, helpers.size());
  return helpers;
}

size_t Bfs::expand_together(size_t count, const std::vector<const sf_kernel*>& helpers) {
  // A thread spots only the repeats of its own steps, which come from near relatives, so longer runs are
  // better.
  size_t longest = std::min<size_t>(kSecondsPerChunk * expanded_ / elapsed() / result_.threads,
                                    count / (8 * helpers.size()));
  size_t each = std::max(nodes_per_chunk(), longest);
  size_t total = std::min((count + each - 1) / each, helpers.size() * kChunksPerThread);
  chunks_.resize(std::max(chunks_.size(), total));
  std::vector<NodeId> last_nodes;
  for (size_t i = 0; i < total; ++i)
    claim(chunks_[i], std::min(each, count - i * each)), last_nodes.push_back(last_claimed_);

  std::vector<std::atomic<bool>> is_returned(total);
  std::vector<std::exception_ptr> failures(helpers.size());
  std::atomic<size_t> taken = 0;
  std::atomic<bool> is_closed = false;
  bool needs_error = !result_.errors;
  size_t merged = 0;
  double closing_time = elapsed() + kSecondsPerRound;
  auto work = [&](size_t thread) {
    try {
      for (size_t i; !is_closed && !budget_->overrun() && (i = taken++) < total;) {
        expanders_[thread].expand(*helpers[thread], chunks_[i], {true, needs_error, *budget_});
        bool has_cleared =
            !chunks_[i].successors.empty() && chunks_[i].successors.back().ending == Successor::kCleared;
        if (has_cleared || elapsed() > closing_time) is_closed = true;
        is_returned[i] = true;
        while (thread == 0 && merged < total && is_returned[merged] && !chunks_[merged].nodes_left &&
               !result_.outcome)
          merge(chunks_[merged++]);
      }
    } catch (...) {
      failures[thread] = std::current_exception();
      is_closed = true;
    }
  };
  {
    std::vector<std::jthread> threads;
    try {
      while (threads.size() + 1 < helpers.size()) threads.emplace_back(work, threads.size() + 1);
    } catch (const std::system_error&) {
      limits_.threads = threads.size() + 1;  // The system allows no more.
    }
    work(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  size_t done = std::clamp<size_t>(taken, 1, total);
  for (; merged < done && !result_.outcome; ++merged) finish(chunks_[merged], false);
  last_claimed_ = last_nodes[done - 1];
  return std::min(count, done * each);
}

void Bfs::finish(Chunk& chunk, bool may_skip_repeats) {
  for (merge(chunk); chunk.nodes_left && !is_over_limits(); merge(chunk)) {
    expanders_[0].expand(kernel_, chunk, {may_skip_repeats, !result_.errors, *budget_});
  }
}

void Bfs::merge(Chunk& chunk) {
  const std::vector<Successor>& successors = chunk.successors;
  has_macros_ |= chunk.has_macros;
  const uint8_t* keys = chunk.keys.data();
  for (size_t i = 0, ahead = 0; i < successors.size() && !clearing_; ++i) {
    for (; ahead < std::min(i + kPrefetchDistance, successors.size()); ++ahead)
      nodes_.prefetch(successors[ahead].hash);
    const Successor& successor = successors[i];
    Key key{std::exchange(keys, keys + successor.key_size), successor.key_size};
    result_.transitions += successor.actions;
    if (successor.ending == Successor::kReached)
      nodes_.add({successor.parent, successor.move, key}, successor.hash);
    if (successor.ending >= Successor::kRaised) note_failure(successor, chunk);
    if (successor.ending == Successor::kCleared) clearing_ = successor, result_.outcome = "found";
    recheck_.note(successor, key);
  }
  chunk.successors.clear();
  chunk.keys.clear();
  budget_->expect(nodes_.imminent_bytes());
}

void Bfs::note_failure(const Successor& successor, const Chunk& chunk) {
  if (!result_.errors++) result_.first_error = chunk.error;
  if (successor.ending == Successor::kTimedOut && ++time_outs_ >= kMostTimeOuts)
    result_.outcome = "incomplete";
  if (successor.actions) return;
  // If search_actions fails at the start, it is broken; if later, it hides what lies beyond.
  if (nodes_.size() == 1) throw ModelFailed(*result_.first_error);
  skipped_a_node_ = true;
}

bool Bfs::is_over_limits() {
  if (result_.outcome) return true;
  result_.outcome = budget_->overrun();
  return result_.outcome;
}

std::vector<sf_action> Bfs::plan_to(const Successor& last) {
  std::vector<sf_action> backwards;
  auto prepend = [&](NodeId parent, uint32_t number, size_t most) {
    if (expanders_[0].visit(kernel_, parent).value_or(0) <= number)
      throw ModelFailed("search_actions gives different answers to the same state and grid");
    std::span<const sf_action> move = expanders_[0].move(number);
    move = move.first(std::min(most, move.size()));
    backwards.insert(backwards.end(), move.rbegin(), move.rend());
  };
  prepend(last.parent, last.move, last.actions);
  for (NodeId id = last.parent; id != NodeStore::kFirst; id = nodes_[id].parent)
    prepend(nodes_[id].parent, nodes_[id].move, SIZE_MAX);
  return {backwards.rbegin(), backwards.rend()};
}

}  // namespace sf
