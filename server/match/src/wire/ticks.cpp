#include "wire/ticks.hpp"

namespace carom::netcode {

void write(capnp::List<protocol::Change>::Builder out, std::span<const Change> changes, std::uint64_t base) {
  for (unsigned index = 0; const Change& change : changes) {
    auto entry = out[index++];
    entry.setTick(static_cast<std::uint32_t>(std::max(change.tick, base) - base));
    entry.setKind(change.kind);
    entry.setSeat(change.seat);
    entry.setSequence(change.sequence);
    if (!change.input.empty()) entry.setInput(data_of(change.input.bytes()));
  }
}

Change read(protocol::Change::Reader in, std::uint64_t base) {
  expect(in.getKind() <= ChangeKind::LEAVE, "unknown kind of change");
  return {base + in.getTick(), in.getSequence(), read_input(in.getInput()), in.getKind(), in.getSeat()};
}

std::size_t take_due(std::span<const Change> pending, Seat seat, std::uint64_t tick,
                     std::vector<Change>& out) {
  const Change* held = nullptr;
  const Change* action = nullptr;
  std::size_t used = 0;
  for (const Change& change : pending) {
    const bool is_action = change.kind == ChangeKind::ACTION;
    if (change.tick > tick || (is_action && action != nullptr)) break;
    (is_action ? action : held) = &change;
    ++used;
  }
  for (const Change* change : {held, action}) {
    if (change == nullptr) continue;
    out.push_back({tick, change->sequence, change->input, change->kind, static_cast<std::uint8_t>(seat)});
  }
  return used;
}

void SeatTable::advance(std::span<const Change> changes) {
  for (SeatInput& input : inputs) {
    if (!input.action.empty()) input.action = {};
  }
  for (const Change& change : changes) {
    SeatInput& input = inputs[change.seat];
    switch (change.kind) {
      case ChangeKind::HELD:
        input.held = change.input;
        break;
      case ChangeKind::ACTION:
        input.action = change.input;
        break;
      case ChangeKind::JOIN:
        input.present = true;
        break;
      case ChangeKind::LEAVE:
        input = {};
        break;
    }
    sequences[change.seat] = std::max(sequences[change.seat], change.sequence);
  }
}

std::span<const Change> TickLog::changes(std::uint64_t from, std::uint64_t to) const {
  const auto first = std::ranges::lower_bound(changes_, from, {}, &Change::tick);
  return {first,
          std::find_if(first, changes_.end(), [&](const Change& change) { return change.tick >= to; })};
}

void TickLog::append(std::span<const Change> changes, std::uint32_t check) {
  // This is most of a match's own memory and its size is steady, so doubling it would be a waste.
  const std::size_t needed = changes_.size() + changes.size();
  if (needed > changes_.capacity()) changes_.reserve(needed + needed / 4);
  changes_.insert(changes_.end(), changes.begin(), changes.end());
  checks_.push_back(check);
}

std::uint64_t TickLog::append(protocol::Ticks::Reader ticks) {
  const std::uint64_t first = ticks.getFirst();
  const auto checks = ticks.getChecks();
  const std::uint64_t last = first + checks.size();
  if (first > end() || last <= end()) return last;

  for (const auto entry : ticks.getChanges()) {
    if (first + entry.getTick() < end()) continue;
    const Change change = read(entry, first);
    expect(change.tick < last && change.seat < seats_, "a change is out of range");
    expect(changes_.empty() || changes_.back().tick <= change.tick, "changes are out of order");
    changes_.push_back(change);
  }
  while (end() < last) checks_.push_back(checks[static_cast<unsigned>(end() - first)]);
  return last;
}

void TickLog::write(protocol::Ticks::Builder out, std::uint64_t from, std::uint64_t to) const {
  out.setFirst(from);
  auto checks = out.initChecks(static_cast<unsigned>(to - from));
  for (unsigned index = 0; index < checks.size(); ++index) checks.set(index, check(from + index));
  if (const auto within = changes(from, to); !within.empty()) {
    netcode::write(out.initChanges(static_cast<unsigned>(within.size())), within, from);
  }
}

void TickLog::forget_before(std::uint64_t tick) {
  if (tick <= begin_) return;
  checks_.erase(checks_.begin(), checks_.begin() + static_cast<std::ptrdiff_t>(tick - begin_));
  changes_.erase(changes_.begin(), std::ranges::lower_bound(changes_, tick, {}, &Change::tick));
  begin_ = tick;
}

}  // namespace carom::netcode
