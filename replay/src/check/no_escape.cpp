// A disk that starts enclosed stays enclosed.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>

#include "check/property.hpp"
#include "check/shapes.hpp"

namespace carom {
namespace {

struct Enclosure {
  std::string description;
  Layers mask = all_layers;
  Bounds bounds;
  std::vector<Vec> polygon;  // Without this or a radius, the bounds alone count.
  Vec centre;
  Fixed radius;
  bool rough =
      false;  // Whether the polygon only approximates arcs. A disk has then left once it is out of bounds.

  [[nodiscard]] bool keeps(Vec point) const { return rough ? bounds.holds(point) : holds(point); }

  [[nodiscard]] bool holds(Vec point) const {
    if (!bounds.holds(point)) return false;
    if (radius.raw != 0) return wide_length_squared(point - centre) <= wide_product(radius.raw, radius.raw);
    return polygon.empty() || polygon_holds(polygon, point);
  }

  // A disk that straddles the edge may be pushed out on either side.
  [[nodiscard]] bool surrounds(const DiskState& disk) const {
    // A chord lies within 1/200 of its arc's radius from the arc.
    const Fixed margin = disk.radius / 2 + (rough ? (bounds.high.x - bounds.low.x) / 200 : Fixed{});
    const std::array<Vec, 5> offsets{{{}, {margin, {}}, {-margin, {}}, {{}, margin}, {{}, -margin}}};
    return (mask & disk.layers) != 0 &&
           std::ranges::all_of(offsets, [&](Vec offset) { return holds(disk.position + offset); });
  }
};

// A wall, or an arc as a line of short chords.
struct Fence {
  std::string name;
  Layers mask = all_layers;
  std::vector<Vec> points;
  bool closed = false;
  const ArcDef* arc = nullptr;
};

std::vector<Fence> fences_of(const WorldDef& layout) {
  std::vector<Fence> fences;
  fences.reserve(layout.walls.size());
  for (const WallDef& wall : layout.walls) {
    fences.push_back({fmt::format("wall {}", fences.size()), wall.mask, wall.points, wall.closed});
  }
  for (std::size_t index = 0; index < layout.arcs.size(); ++index) {
    constexpr int chords = 32;
    constexpr double turn = 2 * std::numbers::pi;
    const ArcDef& arc = layout.arcs[index];
    if (arc.start_angle == arc.end_angle) continue;
    const double sweep =
        std::fmod(std::fmod((arc.end_angle - arc.start_angle).to_double(), turn) + turn, turn);
    fences.push_back({.name = fmt::format("arc {}", index), .mask = arc.mask, .arc = &arc});
    for (int chord = 0; chord <= chords; ++chord) {
      const double angle = arc.start_angle.to_double() + sweep * chord / chords;
      const Vec way{Fixed::from_double(std::cos(angle)).value(), Fixed::from_double(std::sin(angle)).value()};
      fences.back().points.push_back(arc.position + way * arc.radius);
    }
  }
  return fences;
}

// Closed fences, and open ones whose ends meet to make a loop.
class LoopFinder {
 public:
  explicit LoopFinder(const std::vector<Fence>& fences) : fences_(fences), used_(fences.size()) {
    for (std::size_t index = 0; index < fences.size(); ++index) {
      if (fences[index].closed) continue;
      ends_.emplace(key_of(fences[index].points.front()), index);
      ends_.emplace(key_of(fences[index].points.back()), index);
    }
  }

  std::optional<Enclosure> loop_from(std::size_t index) {
    if (used_[index]) return std::nullopt;
    Enclosure loop{"the loop of " + fences_[index].name};
    join(loop, index);
    while (!fences_[index].closed && key_of(loop.polygon.back()) != key_of(loop.polygon.front())) {
      const auto next = ends_.find(key_of(loop.polygon.back()));
      if (next == ends_.end()) return std::nullopt;
      if (const std::size_t other = ends_.extract(next).mapped(); !used_[other]) join(loop, other);
    }
    for (const Vec point : loop.polygon) loop.bounds.add(point);
    return loop;
  }

 private:
  // Ends meet if they agree to four places: an arc's are not exact, and no disk fits through such a gap.
  using Key = std::pair<Fixed, Fixed>;
  static Key key_of(Vec point) { return {point.x / 100'000, point.y / 100'000}; }

  void join(Enclosure& loop, std::size_t index) {
    const Fence& fence = fences_[index];
    used_[index] = true;
    loop.mask &= fence.mask;
    if (fence.arc != nullptr) loop.rough = true, loop.bounds.add(fence.arc->position, fence.arc->radius);
    if (loop.polygon.empty() || key_of(fence.points.front()) == key_of(loop.polygon.back())) {
      loop.polygon.insert(loop.polygon.end(), fence.points.begin(), fence.points.end());
    } else {
      loop.polygon.insert(loop.polygon.end(), fence.points.rbegin(), fence.points.rend());
    }
  }

  const std::vector<Fence>& fences_;
  std::vector<bool> used_;
  std::multimap<Key, std::size_t> ends_;
};

// A table's cushions have openings at the pockets, and a faulty one has others, so they make no loop. What
// marks a table is a level cloth or pockets, no goals, and walls in most directions from its middle.
std::optional<Enclosure> table_of(const WorldDef& layout) {
  const bool has_surface = layout.cloth || layout.deceleration.raw != 0 || !layout.pockets.empty();
  if (!has_surface || layout.gravity != Vec{} || !layout.sensors.empty() || layout.walls.empty()) return {};
  Enclosure table{"the table", all_layers, bounds_of(layout)};
  for (const WallDef& wall : layout.walls) table.mask &= wall.mask;
  for (const PocketDef& pocket : layout.pockets) table.mask &= pocket.mask;

  constexpr int directions = 360;
  std::array<bool, directions> blocked{};
  const Vec middle = (table.bounds.low + table.bounds.high) / 2_fx;
  const auto direction_of = [&](Vec point) {
    const Vec way = point - middle;
    return std::lround(std::atan2(way.y.to_double(), way.x.to_double()) * directions / 2 / std::numbers::pi);
  };
  for (const WallDef& wall : layout.walls) {
    for (std::size_t index = wall.closed ? 0 : 1; index < wall.points.size(); ++index) {
      Vec from = wall.points[(index + wall.points.size() - 1) % wall.points.size()];
      Vec to = wall.points[index];
      if (wide_cross(from - middle, to - middle) < 0) std::swap(from, to);
      const long first = direction_of(from) + directions;
      const long count = (direction_of(to) + 2L * directions - first) % directions;
      for (long step = 0; step < count; ++step) blocked.at((first + step) % directions) = true;
    }
  }
  // Three sides of a square are not a table.
  return std::ranges::count(blocked, true) >= directions * 4 / 5 ? std::optional{table} : std::nullopt;
}

std::vector<Enclosure> enclosures_of(const WorldDef& layout) {
  std::vector<Enclosure> enclosures;
  const std::vector<Fence> fences = fences_of(layout);
  LoopFinder finder{fences};
  for (std::size_t index = 0; index < fences.size(); ++index) {
    if (std::optional<Enclosure> loop = finder.loop_from(index)) enclosures.push_back(std::move(*loop));
  }
  for (std::size_t index = 0; index < layout.arcs.size(); ++index) {
    const ArcDef& arc = layout.arcs[index];
    if (arc.start_angle != arc.end_angle) continue;
    enclosures.push_back(
        {fmt::format("the ring of arc {}", index), arc.mask, {}, {}, arc.position, arc.radius});
    enclosures.back().bounds.add(arc.position, arc.radius);
  }
  return enclosures;
}

class NoEscape : public Property {
 public:
  explicit NoEscape(const World& start) { survey(start); }

  [[nodiscard]] std::optional<std::string> skipped() const override {
    if (!holders_.empty()) return std::nullopt;
    return "no disk starts inside a closed wall or on a table; declare a region instead";
  }

  std::optional<Breach> after_step(const World& world, std::span<const Command> commands) override {
    for (const Command& command : commands) {
      if (std::holds_alternative<SetMask>(command) || std::holds_alternative<SetGravity>(command))
        survey(world);
      const auto* change = std::get_if<ChangeDisk>(&command);
      if (change != nullptr && (change->position || change->layers || change->radius))
        assign(world, change->disk);
    }
    for (; next_disk_ < world.next_disk_id(); ++next_disk_) assign(world, next_disk_);

    for (const auto& [id, index] : holders_) {
      const std::optional<DiskState> disk = world.disk(id);
      if (!disk || !disk->in_play || enclosures_[index].keeps(disk->position)) continue;
      return Breach{id,
                    "left " + enclosures_[index].description + ", and is at " + point_text(disk->position)};
    }
    return std::nullopt;
  }

 private:
  void survey(const World& world) {
    enclosures_ = enclosures_of(world.layout());
    loop_count_ = enclosures_.size();
    if (std::optional<Enclosure> table = table_of(world.layout())) enclosures_.push_back(std::move(*table));
    holders_.clear();
    for (const DiskState& disk : world.disks()) assign(world, disk.id);
    next_disk_ = world.next_disk_id();
  }

  void assign(const World& world, DiskId id) {
    holders_.erase(id);
    const std::optional<DiskState> disk = world.disk(id);
    for (std::size_t index = 0; disk && index < enclosures_.size(); ++index) {
      const bool needless_table = index == loop_count_ && holders_.contains(id);
      if (!needless_table && enclosures_[index].surrounds(*disk)) holders_.emplace(id, index);
    }
  }

  std::vector<Enclosure> enclosures_;  // The loops and rings, then the table if there is one.
  std::size_t loop_count_ = 0;
  std::multimap<DiskId, std::size_t> holders_;
  DiskId next_disk_ = 0;
};

}  // namespace

std::unique_ptr<Property> no_escape_property(const World& start) { return std::make_unique<NoEscape>(start); }

}  // namespace carom
