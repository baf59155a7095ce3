// Carries out commands. Each checks all that it can before it changes anything.
#pragma once

#include "carom/commands.hpp"
#include "tick/stage.hpp"

namespace carom {

class Editor {
 public:
  explicit Editor(Stage& stage) : stage_(stage), state_(stage.state) {}

  // The command has passed validate().
  Result<> apply(const ChangeDisk& change);
  Result<> apply(const Strike& strike);
  Result<> apply(const AddDisk& add);
  Result<> apply(const RemoveDisk& remove);
  Result<> apply(const MovePaddle& move);
  Result<> apply(const AddLink& add);
  Result<> apply(const RemoveLink& remove);
  Result<> apply(const SetGravity& set);
  Result<> apply(const SetMask& set);

  // For one that is known to be valid.
  void add_disk(const DiskDef& disk);

 private:
  [[nodiscard]] Result<Slot> find(DiskId id, const char* field) const;
  void rewrite(Slot slot, const DiskDef& disk, const ChangeDisk& change);
  void rouse_link(const LinkDef& link);
  void rouse_around_paddle(std::uint32_t index);
  void rouse_all();

  Stage& stage_;
  State& state_;
};

}  // namespace carom
