#include "resting/lane_solver.hpp"

#include <algorithm>

#include "numbers/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resting/lane_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

template <class Value>
struct NodeLanes {
  Value x, y, turn, can_turn;
};

// One row at a time. Sums wrap, as vector lanes do; the energy check that follows throws out any such result.
struct OneLane {
  struct Value {
    std::int32_t bits;
    HWY_INLINE Value operator+(Value other) const { return wrap(Int{bits} + other.bits); }
    HWY_INLINE Value operator&(Value other) const { return {bits & other.bits}; }
    HWY_INLINE Value operator-(Value other) const { return wrap(Int{bits} - other.bits); }
  };
  static constexpr std::uint32_t width = 1;

  static HWY_INLINE Value wrap(Int value) { return {static_cast<std::int32_t>(value)}; }
  static HWY_INLINE Value all(std::int32_t value) { return {value}; }
  static HWY_INLINE Value load(const std::int32_t* from) { return {*from}; }
  static HWY_INLINE void store(Value value, std::int32_t* to) { *to = value.bits; }
  static HWY_INLINE Value min(Value a, Value b) { return {std::min(a.bits, b.bits)}; }
  static HWY_INLINE Value max(Value a, Value b) { return {std::max(a.bits, b.bits)}; }
  static HWY_INLINE Value times_16(Value value) { return wrap(Int{value.bits} * 16); }
  static HWY_INLINE std::int32_t largest(Value value) { return value.bits; }
  static HWY_INLINE Value rounded(Int product) {
    return wrap((product + (1 << (lane_bits - 1))) >> lane_bits);
  }
  static HWY_INLINE Value scale(Value a, Value k) { return rounded(Int{a.bits} * k.bits); }
  static HWY_INLINE Value combine(Value a, Value j, Value b, Value k) {
    return rounded(Int{a.bits} * j.bits + Int{b.bits} * k.bits);
  }
  static HWY_INLINE NodeLanes<Value> load_nodes(const LaneNode* nodes, const std::int32_t* index) {
    return {{nodes[*index].x}, {nodes[*index].y}, {nodes[*index].turn}, {nodes[*index].can_turn}};
  }
  static HWY_INLINE void store_nodes(const NodeLanes<Value>& lanes, LaneNode* nodes,
                                     const std::int32_t* index) {
    nodes[*index] = {lanes.x.bits, lanes.y.bits, lanes.turn.bits, lanes.can_turn.bits};
  }
};

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
using ManyLanes = OneLane;
#else
namespace hn = hwy::HWY_NAMESPACE;

struct ManyLanes {
  using Tag = hn::CappedTag<std::int32_t, 16>;
  using Value = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr hn::Repartition<std::int64_t, Tag> products{};
  static constexpr hn::Repartition<std::uint64_t, Tag> pairs{};
  static constexpr std::uint32_t width = hn::MaxLanes(tag);

  static HWY_INLINE Value all(std::int32_t value) { return hn::Set(tag, value); }
  static HWY_INLINE Value load(const std::int32_t* from) { return hn::Load(tag, from); }
  static HWY_INLINE void store(Value value, std::int32_t* to) { hn::Store(value, tag, to); }
  static HWY_INLINE Value min(Value a, Value b) { return hn::Min(a, b); }
  static HWY_INLINE Value max(Value a, Value b) { return hn::Max(a, b); }
  static HWY_INLINE Value times_16(Value value) { return hn::ShiftLeft<4>(value); }
  static HWY_INLINE std::int32_t largest(Value value) { return hn::GetLane(hn::MaxOfLanes(tag, value)); }

  static HWY_INLINE Value odd(Value value) { return hn::DupOdd(value); }
  static HWY_INLINE Value rounded(hn::Vec<decltype(products)> evens, hn::Vec<decltype(products)> odds) {
    const auto half = hn::Set(products, 1 << (lane_bits - 1));
    return hn::OddEven(hn::BitCast(tag, hn::ShiftLeft<32 - lane_bits>(odds + half)),
                       hn::BitCast(tag, hn::ShiftRight<lane_bits>(hn::BitCast(pairs, evens + half))));
  }
  static HWY_INLINE Value scale(Value a, Value k) {
    return rounded(hn::MulEven(a, k), hn::MulEven(odd(a), odd(k)));
  }
  static HWY_INLINE Value combine(Value a, Value j, Value b, Value k) {
    return rounded(hn::MulEven(a, j) + hn::MulEven(b, k),
                   hn::MulEven(odd(a), odd(j)) + hn::MulEven(odd(b), odd(k)));
  }

  // Whole nodes and a transpose are several times quicker than gathers and scatters. Each block of four lanes
  // holds every fourth node.
  template <class Part>
  static HWY_INLINE hn::Vec<Part> load_blocks(Part part, const LaneNode* nodes, const std::int32_t* index) {
    if constexpr (hn::MaxLanes(Part{}) == 4) {
      return hn::Load(part, &nodes[*index].x);
    } else {
      const hn::Half<Part> half;
      return hn::Combine(part, load_blocks(half, nodes, index + hn::MaxLanes(half)),
                         load_blocks(half, nodes, index));
    }
  }
  template <class Part>
  static HWY_INLINE void store_blocks(Part part, hn::Vec<Part> blocks, LaneNode* nodes,
                                      const std::int32_t* index) {
    if constexpr (hn::MaxLanes(Part{}) == 4) {
      hn::Store(blocks, part, &nodes[*index].x);
    } else {
      const hn::Half<Part> half;
      store_blocks(half, hn::LowerHalf(half, blocks), nodes, index);
      store_blocks(half, hn::UpperHalf(half, blocks), nodes, index + hn::MaxLanes(half));
    }
  }
  static HWY_INLINE void transpose(Value& a, Value& b, Value& c, Value& d) {
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
    a = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low));
    b = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low));
    c = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high));
    d = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high));
  }
  static HWY_INLINE NodeLanes<Value> load_nodes(const LaneNode* nodes, const std::int32_t* index) {
    Value a = load_blocks(tag, nodes, index);
    Value b = load_blocks(tag, nodes, index + 1);
    Value c = load_blocks(tag, nodes, index + 2);
    Value d = load_blocks(tag, nodes, index + 3);
    transpose(a, b, c, d);
    return {a, b, c, d};
  }
  static HWY_INLINE void store_nodes(NodeLanes<Value> lanes, LaneNode* nodes, const std::int32_t* index) {
    transpose(lanes.x, lanes.y, lanes.turn, lanes.can_turn);
    store_blocks(tag, lanes.x, nodes, index);
    store_blocks(tag, lanes.y, nodes, index + 1);
    store_blocks(tag, lanes.turn, nodes, index + 2);
    store_blocks(tag, lanes.can_turn, nodes, index + 3);
  }
};
#endif

// The constants of a sweep.
struct Pass {
  LaneNode* nodes;
  std::int32_t overshoot;
  std::int32_t slip_share;  // Of the slip, the part that a stopping impulse takes from the centres.
};

// Relaxes as many rows from `row` as there are lanes. Returns the size of their steps.
template <class Lanes, Sweep kind>
HWY_INLINE typename Lanes::Value relax(const Pass& pass, LaneBlock& block, std::uint32_t row) {
  constexpr bool smooth = kind == Sweep::smooth || kind == Sweep::parting;
  using Value = typename Lanes::Value;
  const Value zero = Lanes::all(0);
  auto a = Lanes::load_nodes(pass.nodes, &block.node[row]);
  auto b = Lanes::load_nodes(pass.nodes, &block.other_node[row]);
  const Value normal_x = Lanes::load(&block.normal_x[row]);
  const Value normal_y = Lanes::load(&block.normal_y[row]);
  const Value share = Lanes::load(&block.share[row]);
  Value step = Lanes::load(&block.impulse[row]);
  Value sidestep = smooth ? zero : Lanes::load(&block.tangent_impulse[row]);

  if constexpr (kind != Sweep::first_guess) {
    const Value spare = Lanes::load(&(kind == Sweep::parting ? block.spare_room : block.spare_speed)[row]) +
                        Lanes::combine(a.x - b.x, normal_x, a.y - b.y, normal_y);
    const Value wanted = step - spare - Lanes::scale(spare, Lanes::all(pass.overshoot));
    const Value impulse = Lanes::min(Lanes::max(wanted, Lanes::load(&block.impulse_min[row])),
                                     Lanes::all(LaneRows::impulse_max));
    Lanes::store(impulse, &block.impulse[row]);
    step = impulse - step;
    if constexpr (kind == Sweep::rough) {
      // Friction at the rim changes a disk's slip by 1 / slip_share times its change in velocity.
      const Value turn = a.turn + b.turn;
      const Value slide =
          Lanes::load(&block.slip[row]) + Lanes::combine(a.y - b.y, normal_x, b.x - a.x, normal_y);
      const Value stopping = sidestep - turn - Lanes::scale(slide - turn, Lanes::all(pass.slip_share));
      const Value limit = Lanes::times_16(Lanes::min(Lanes::scale(impulse, Lanes::load(&block.friction[row])),
                                                     Lanes::all(LaneRows::impulse_max / 16)));
      const Value tangent = Lanes::min(Lanes::max(stopping, zero - limit), limit);
      Lanes::store(tangent, &block.tangent_impulse[row]);
      sidestep = tangent - sidestep;
    }
  }

  const Value x =
      smooth ? Lanes::scale(step, normal_x) : Lanes::combine(step, normal_x, zero - sidestep, normal_y);
  const Value y = smooth ? Lanes::scale(step, normal_y) : Lanes::combine(step, normal_y, sidestep, normal_x);
  const Value own_x = Lanes::scale(x, share);
  const Value own_y = Lanes::scale(y, share);
  const Value own_turn = smooth ? zero : Lanes::scale(sidestep, share);
  Lanes::store_nodes({a.x + own_x, a.y + own_y, a.turn + (own_turn & a.can_turn), a.can_turn}, pass.nodes,
                     &block.node[row]);
  Lanes::store_nodes(
      {b.x + own_x - x, b.y + own_y - y, b.turn + ((sidestep - own_turn) & b.can_turn), b.can_turn},
      pass.nodes, &block.other_node[row]);
  return Lanes::max(Lanes::max(step, zero - step), Lanes::max(sidestep, zero - sidestep));
}

template <Sweep kind>
std::int32_t sweep_runs(const Pass pass, LaneRows& rows) {
  auto many = ManyLanes::all(0);
  auto one = OneLane::all(0);
  LaneBlock* const blocks = rows.blocks.data();
  std::uint32_t row = 0;
  for (const std::uint32_t end : rows.run_ends) {
    for (; row + LaneRows::stragglers_max < end; row += ManyLanes::width)
      many = ManyLanes::max(
          many, relax<ManyLanes, kind>(pass, blocks[row / LaneBlock::size], row % LaneBlock::size));
    for (; row < end; ++row)
      one =
          OneLane::max(one, relax<OneLane, kind>(pass, blocks[row / LaneBlock::size], row % LaneBlock::size));
    row = LaneRows::whole_blocks(end);
  }
  return std::max(ManyLanes::largest(many), OneLane::largest(one));
}

std::int32_t sweep_lanes(LaneRows& rows, Sweep kind, std::int32_t overshoot) {
  const Pass pass{rows.nodes.data(), to_multiplier(overshoot),
                  to_multiplier((Int{rows.inertia} << lane_bits) / (rows.inertia + 10))};
  if (kind == Sweep::first_guess) return sweep_runs<Sweep::first_guess>(pass, rows);
  if (kind == Sweep::smooth) return sweep_runs<Sweep::smooth>(pass, rows);
  if (kind == Sweep::parting) return sweep_runs<Sweep::parting>(pass, rows);
  return sweep_runs<Sweep::rough>(pass, rows);
}

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(sweep_lanes);

void LaneRows::lay_out() {
  std::uint32_t total = 0;
  for (std::uint32_t& run : run_ends) {
    const std::uint32_t size = std::exchange(run, total);
    total += whole_blocks(size);
    const std::size_t count = total / LaneBlock::size;
    if (blocks.size() < count) blocks.resize(count + count / 4);
    if (size % LaneBlock::size > stragglers_max) blocks[count - 1] = {};
  }
}

std::int32_t sweep_rows(LaneRows& rows, Sweep kind, std::int32_t overshoot) {
  return HWY_DYNAMIC_DISPATCH(sweep_lanes)(rows, kind, overshoot);
}

}  // namespace carom
#endif
