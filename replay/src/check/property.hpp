// One thing that a Monitor watches.
#pragma once

#include <memory>

#include "carom/check.hpp"

namespace carom {

struct Breach {
  std::optional<DiskId> disk;
  std::string detail;  // With a disk, it follows that disk's name.
};

class Property {
 public:
  virtual ~Property() = default;

  // Why it says nothing about the world that it was made for, if that is so. It is asked all the same after
  // each step, since a command can change that.
  [[nodiscard]] virtual std::optional<std::string> skipped() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<Breach> after_step(const World& world,
                                                         std::span<const Command> commands) = 0;
};

std::unique_ptr<Property> momentum_property(const World& start);
std::unique_ptr<Property> energy_property(const World& start);
std::unique_ptr<Property> no_escape_property(const World& start);
std::unique_ptr<Property> overlap_property(const World& start);
std::unique_ptr<Property> comes_to_rest_property(const World& start);
std::unique_ptr<Property> restore_property(const World& start);
std::unique_ptr<Property> declared_property(const World& start, PropertyDef definition);

// "(1.5, -2)".
template <class Number>
std::string point_text(const Vector<Number>& point) {
  return "(" + to_string(point.x) + ", " + to_string(point.y) + ")";
}

}  // namespace carom
