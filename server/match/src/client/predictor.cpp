#include "client/predictor.hpp"

namespace carom::netcode {

void Predictor::check(std::span<const Change> changes, const SeatTable& confirmed) {
  if (guesses_.empty()) return invalidate();
  const bool others_changed =
      std::ranges::any_of(changes, [&](const Change& change) { return change.seat != seat_; });
  if (others_changed || guesses_.front() != confirmed.inputs[seat_]) invalidate();
  guesses_.erase(guesses_.begin());
}

void Predictor::run_to(std::uint64_t tick, const Simulation& confirmed, const SeatTable& confirmed_seats,
                       const OwnInputs& inputs, Presenter* presenter) {
  const bool rolling_back = !valid_ || tick < simulation_.tick();
  if (rolling_back) {
    rollbacks_ += guesses_.empty() ? 0 : 1;
    rolled_back_ticks_ += guesses_.size();
    guesses_.clear();
    if (presenter != nullptr) presenter->doubt_predictions();
    valid_ = tick > confirmed.tick();
    if (valid_) {
      simulation_.copy_from(confirmed);
      seats_ = confirmed_seats;
    }
  }
  while (valid_ && simulation_.tick() < tick) {
    changes_.clear();
    take_due(inputs.after(seats_.sequences[seat_]), seat_, simulation_.tick(), changes_);
    seats_.advance(changes_);
    guesses_.push_back(seats_.inputs[seat_]);
    if (presenter != nullptr && simulation_.tick() + 1 == tick) presenter->remember(simulation_.world());
    simulation_.step(seats_.inputs);
    if (presenter != nullptr) presenter->predict(simulation_.world());
  }
  if (rolling_back && presenter != nullptr) presenter->cancel_doubted();
}

}  // namespace carom::netcode
