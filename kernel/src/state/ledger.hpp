// The world's accounts of what comes from outside.
#pragma once

#include <array>

#include "carom/observations.hpp"
#include "numbers/tally.hpp"

namespace carom {

// Momentum is in 1e-18. Energy is in 1e-27 / 20, which makes m v^2 / 2 and both moments of inertia whole.
inline constexpr Int energy_scale = 20;

struct Book {
  Tally x;
  Tally y;
  Tally work;

  void add_impulse(Impulse impulse) {
    x.add(impulse.x);
    y.add(impulse.y);
  }
  void add(const Book& other, Int times) {
    x.add(other.x, times);
    y.add(other.y, times);
    work.add(other.work, times);
  }
  // Books an impulse that was given by something moving at `velocity`.
  void add_work(Impulse impulse, Raw velocity) {
    work.add_product(impulse.x, velocity.x * energy_scale);
    work.add_product(impulse.y, velocity.y * energy_scale);
  }

  [[nodiscard]] Account account() const {
    constexpr Int momentum_unit = 1'000'000'000'000;
    constexpr Int energy_unit = 1'000 / energy_scale;
    return {{Total{x.words()} * momentum_unit, Total{y.words()} * momentum_unit},
            Total{work.words()} * energy_unit};
  }

  static void fields(auto& self, auto&& visit) { CAROM_FIELD(x), CAROM_FIELD(y), CAROM_FIELD(work); }
};

struct Ledger {
  std::array<Book, source_count> books;

  Book& operator[](Source source) { return books[static_cast<std::size_t>(source)]; }
};

}  // namespace carom
