#include "carom/testing/printers.hpp"

namespace carom {

std::ostream& operator<<(std::ostream& out, Fixed value) { return out << to_string(value); }

std::ostream& operator<<(std::ostream& out, const Total& value) { return out << to_string(value); }

std::ostream& operator<<(std::ostream& out, Part part) {
  return out << to_string(part.kind) << ' ' << part.index;
}

std::ostream& operator<<(std::ostream& out, const Event& event) {
  return out << to_string(event.kind) << " of disk " << event.disk << " and " << event.other << " at instant "
             << event.instant << ", position " << event.position << ", impulse " << event.impulse;
}

std::ostream& operator<<(std::ostream& out, const World& world) {
  return out << "a world of " << world.disk_count() << " disks at tick " << world.tick();
}

std::ostream& operator<<(std::ostream& out, const Scene& scene) { return out << to_json(scene); }

std::ostream& operator<<(std::ostream& out, const WorldDef& definition) {
  return out << Scene{.world = definition};
}

std::ostream& operator<<(std::ostream& out, const TimedCommand& command) {
  return out << Scene{.commands = {command}};
}

}  // namespace carom
