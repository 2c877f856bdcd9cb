#include "sieve.h"

#include "engine/status.h"

namespace sf {
namespace {

// In wrong cells.
constexpr uint64_t kCostOfOutcome = SF_CELLS, kCostOfFailure = 2 * SF_CELLS + 1;

std::string as_text(const uint8_t* bytes, size_t size) { return {bytes, bytes + size}; }
std::string as_text(sf_state state) { return as_text(state.bytes, state.size); }
const uint8_t* bytes_of(const std::string& text) { return reinterpret_cast<const uint8_t*>(text.data()); }

template <class Key>
std::map<Key, Diagram::Set> united(Diagram& diagram, const std::map<Key, std::vector<Diagram::Set>>& parts) {
  std::map<Key, Diagram::Set> wholes;
  for (const auto& [key, sets] : parts) wholes.emplace_hint(wholes.end(), key, diagram.any_of(sets));
  return wholes;
}

}  // namespace

Sieve::Sieve(Chooser& chooser, const sf_kernel& kernel, std::function<bool()> is_intact,
             std::optional<State> state, Diagram::Set set, Cost cost)
    : chooser_(chooser), kernel_(kernel), is_intact_(std::move(is_intact)), is_entered_(state.has_value()) {
  parties_[{cost, state ? as_text(*state) : "", ""}] = set;
}

void Sieve::sift(std::string_view attempt, const std::set<size_t>& waived, Mesh mesh) {
  TraceReader trace(attempt);
  for (size_t index = 0; !parties_.empty() && trace.next(); ++index) {
    const RecordedStep& step = trace.step();
    bool is_waived = waived.contains(index);
    Cost least{UINT32_MAX, 0};
    advance(trace.before().data(), step.action, [&](const Party& party, const sf_prediction* prediction) {
      uint64_t wrong = prediction ? kCostOfOutcome * !has_outcome(*prediction, step) : kCostOfFailure;
      if (prediction && !step.flags)
        wrong += count_wrong_cells(*prediction, trace.after().data(), kernel_.notes->ignored);
      Cost cost = party.cost;
      if (wrong && !is_waived) ++cost.first, cost.second += mesh.is_greedy * wrong;
      least = std::min(least, cost);
      if (cost.first > mesh.most_misses || (mesh.is_greedy && cost > least))
        return ++chooser_.refuted, std::optional<Party>();
      return std::optional(Party{cost, prediction ? as_text(prediction->state) : party.state, ""});
    });
    if (mesh.is_greedy) std::erase_if(parties_, [&](const auto& party) { return party.first.cost > least; });
  }
  last_grid_ = trace.after();
}

void Sieve::keep_doubters(const std::vector<sf_action>& plan, bool must_clear) {
  for (sf_action action : plan) {
    advance(last_grid_.data(), action, [&](const Party& party, const sf_prediction* prediction) {
      if (prediction ? prediction->flags & SF_DEAD : must_clear)
        return std::optional(Party{party.cost, "", "", true});
      if (!prediction || clears(prediction->flags)) return std::optional<Party>();
      return std::optional(
          Party{party.cost, as_text(prediction->state), as_text(cells_of(*prediction).data(), SF_CELLS)});
    });
  }
  if (!must_clear) std::erase_if(parties_, [](const auto& party) { return !party.first.is_done; });
}

void Sieve::advance(sf_grid recorded, sf_action action, const Judge& judge) {
  Diagram& diagram = chooser_.diagram;
  std::map<Party, std::vector<Diagram::Set>> after;
  size_t upheld = 0;
  bool has_told_apart = false;
  for (const auto& [party, set] : parties_) {
    if (party.is_done) {
      after[party].push_back(set);
      continue;
    }
    std::map<Party, std::vector<Cube>> ways;
    bool has_lost_any = false;
    sf_state state{bytes_of(party.state), static_cast<uint32_t>(party.state.size())};
    sf_grid grid = party.grid.empty() ? recorded : bytes_of(party.grid);
    for (Trials trials(chooser_, set); trials.next();) {
      sf_prediction prediction;
      bool is_valid = is_entered_ &&
                      unless_aborted(kernel_.step(kernel_.self, state, grid, action, &prediction)) == SF_OK &&
                      compare_rows(prediction, grid).has_only_colours;
      std::optional<Party> next = judge(party, is_valid ? &prediction : nullptr);
      if (next) ways[*next].push_back(trials.cube()), ++upheld;
      has_lost_any |= !next;
    }
    // Most steps rule nothing out, and then there is no set to build.
    bool is_whole = !has_lost_any && ways.size() == 1;
    has_told_apart |= !is_whole;
    for (auto& [next, cubes] : ways)
      after[next].push_back(is_whole ? set : diagram.both(set, diagram.any_of(cubes)));
  }
  if (is_entered_ && !is_intact_()) throw Entangled();
  if (has_told_apart && upheld) chooser_.upheld = upheld;
  parties_ = united(diagram, after);
}

std::map<Cost, Diagram::Set> Sieve::survivors() {
  std::map<Cost, std::vector<Diagram::Set>> sets;
  for (const auto& [party, set] : parties_) sets[party.cost].push_back(set);
  return united(chooser_.diagram, sets);
}

}  // namespace sf
