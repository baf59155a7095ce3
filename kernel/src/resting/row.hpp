// One constraint of the resting solver: a contact that is closed or about to be, or a link.
#pragma once

#include <cstdint>

#include "state/disk.hpp"
#include "state/target.hpp"

namespace carom {

inline constexpr int lane_bits = 30;  // The solver's unit vectors and fractions are in units of 2^-30.

struct Row {
  enum class Kind : std::uint8_t {
    apart,    // Only keeps push-out from driving them into each other.
    resting,  // Closed, and too slow for an impact.
    heap,     // Closed or closing, at any speed.
    rope,     // For both links the normal points toward the other end, and the gap is the slack.
    rod,
  };

  Slot disk = 0;
  Target other;                 // Of two disks, the higher slot.
  Slot partner = no_slot;       // The other disk, of a contact or a link.
  Vector<std::int32_t> normal;  // Toward `disk`.
  std::uint32_t detail = 0;     // Which RowDetail is its own. The first is all zero.
  Int gap = 0;                  // Negative for an overlap.
  Int load = 0;                 // The impulse along the normal, over the reduced mass,
  Int tangent_load = 0;         // and across it.
  Kind kind = Kind::apart;
  bool bears = false;  // It is why its island needs solving.

  [[nodiscard]] bool is_link() const { return kind >= Kind::rope; }
  [[nodiscard]] Raw axis() const { return {normal.x, normal.y}; }
  [[nodiscard]] Int part_along(Raw vector) const {
    return shift_rounded(wide_dot(vector, axis()), lane_bits);
  }
  [[nodiscard]] Int part_across(Raw vector) const {
    return shift_rounded(wide_cross(axis(), vector), lane_bits);
  }
};

// What few rows need.
struct RowDetail {
  Raw surface;   // The velocity of a paddle.
  Int lift = 0;  // The opening speed that follows a curve: the inside of an arc, or the circle of a link.
};

}  // namespace carom
