// Runs code once for each way through its branches, so that the kernel's templates can use a plain `if` on a
// number whose value is not known.
#pragma once

#include <cstddef>
#include <vector>

namespace carom::proofs {

class Paths {
 public:
  // Which way the next open branch goes on this run.
  bool take_branch() {
    if (taken_ == choices_.size()) choices_.push_back(true);
    return choices_[taken_++];
  }

  // Sets up the next run. False once every path has been taken.
  bool advance() {
    taken_ = 0;
    while (!choices_.empty() && !choices_.back()) choices_.pop_back();
    if (choices_.empty()) return false;
    choices_.back() = false;
    return true;
  }

 private:
  std::vector<bool> choices_;
  std::size_t taken_ = 0;
};

}  // namespace carom::proofs
