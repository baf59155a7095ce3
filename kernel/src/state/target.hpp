// Names whatever a disk can meet, in 32 bits that sort disks first.
#pragma once

#include <compare>
#include <cstdint>

namespace carom {

class Target {
 public:
  enum class Kind : std::uint8_t { disk, obstacle, paddle, link };

  constexpr Target() = default;
  constexpr Target(Kind kind, std::uint32_t index) : bits_(static_cast<std::uint32_t>(kind) << 30 | index) {}
  static constexpr Target disk(std::uint32_t slot) { return {Kind::disk, slot}; }
  static constexpr Target obstacle(std::uint32_t index) { return {Kind::obstacle, index}; }
  static constexpr Target paddle(std::uint32_t index) { return {Kind::paddle, index}; }
  static constexpr Target link(std::uint32_t index) { return {Kind::link, index}; }

  [[nodiscard]] constexpr Kind kind() const { return static_cast<Kind>(bits_ >> 30); }
  [[nodiscard]] constexpr std::uint32_t index() const { return bits_ & 0x3FFF'FFFF; }
  [[nodiscard]] constexpr bool is_disk() const { return kind() == Kind::disk; }
  [[nodiscard]] constexpr bool is_obstacle() const { return kind() == Kind::obstacle; }
  [[nodiscard]] constexpr bool is_paddle() const { return kind() == Kind::paddle; }
  [[nodiscard]] constexpr bool is_link() const { return kind() == Kind::link; }
  // False for a default-made one, which names nothing and sorts last.
  constexpr explicit operator bool() const { return bits_ != UINT32_MAX; }

  friend constexpr auto operator<=>(Target, Target) = default;

 private:
  std::uint32_t bits_ = UINT32_MAX;
};

}  // namespace carom
