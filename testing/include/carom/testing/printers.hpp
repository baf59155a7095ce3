// Lets GoogleTest and RapidCheck show Carom's types in a failure.
#pragma once

#include <ostream>

#include "carom/scene.hpp"

namespace carom {

std::ostream& operator<<(std::ostream& out, Fixed value);
std::ostream& operator<<(std::ostream& out, const Total& value);
std::ostream& operator<<(std::ostream& out, Part part);
std::ostream& operator<<(std::ostream& out, const Event& event);
std::ostream& operator<<(std::ostream& out, const World& world);
// These print as a scene file, which `carom run` and `carom view` open.
std::ostream& operator<<(std::ostream& out, const Scene& scene);
std::ostream& operator<<(std::ostream& out, const WorldDef& definition);
std::ostream& operator<<(std::ostream& out, const TimedCommand& command);

template <class Number>
std::ostream& operator<<(std::ostream& out, const Vector<Number>& vector) {
  return out << '[' << vector.x << ", " << vector.y << ']';
}

}  // namespace carom
