#include "carom/service/bot.hpp"

namespace carom {

Result<std::unique_ptr<Bot>> Bot::start(net::Loop& loop, JoinOptions options, std::uint64_t seed,
                                        std::function<void(NetworkClient&)> on_update) {
  std::unique_ptr<Bot> bot(new Bot(loop, seed, std::move(on_update)));
  options.client.presenting = false;
  Result<NetworkClient> network =
      NetworkClient::join(std::move(options), loop, [&self = *bot] { self.update(); });
  CAROM_TRY(network);
  bot->network_ = std::move(*network);
  return bot;
}

void Bot::update() {
  if (done_) return;
  network_->client().play_scripted(random_);
  network_->poll();
  if (done_) return;  // Found out by an update within that poll.
  done_ = network_->done();
  const std::optional<Time> due = network_->client().next_deadline();
  if (due && (!timer_due_ || *due < *timer_due_)) {
    timer_due_ = due;
    timer_.set_at(net::Clock::time_point(*due), [this] { timer_due_.reset(), update(); });
  }
  on_update_(*network_);
}

}  // namespace carom
