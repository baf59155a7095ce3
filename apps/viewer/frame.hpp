// The answer to a request. page/program.js describes the same message.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "carom/json.hpp"
#include "drawing/paths.hpp"

namespace carom::viewer {

// Rows of text for the side panel.
using Facts = std::vector<std::pair<std::string, std::string>>;

// The totals that are plotted.
struct Sample {
  std::uint64_t tick = 0;
  double momentum = 0;  // Its size.
  double energy = 0;
  std::uint64_t impacts = 0;
  double overlap = 0;

  static Sample of(const World& world);
};

// Where an impact touched.
struct Contact {
  Point position;
  Point normal;
};

class Frame {
 public:
  Frame() { json_.begin_object(); }

  // For the fields that need no more than a name and a value.
  JsonWriter& json() { return json_; }

  // Opens "setup". The caller adds its own fields, and closes it.
  JsonWriter& begin_setup(std::string_view mode, std::string_view title, const World& world,
                          const DiskNames& names);
  void add_scenery(const World& world, std::string_view game = {});
  // The looks of disks that come and go during a game.
  void add_players(const World& world, std::string_view game);
  // The clock, the totals, and the paddles and links.
  void add_state(const World& world);
  void add_disks(std::span<const DiskState> disks) { append_disks(disks, disks_); }
  void add_ghosts(std::span<const DiskState> disks) { append_disks(disks, ghosts_); }
  void add_contacts(std::span<const Contact> contacts);
  void add_paths(std::span<const Path> paths);
  void add_survey(std::span<const Sample> samples);
  void add_facts(std::string_view key, const Facts& facts);
  void add_file(std::vector<std::byte> bytes) { file_ = std::move(bytes); }

  // Three sizes and the disks, as this machine's doubles; then the JSON; then the file.
  [[nodiscard]] std::vector<std::byte> finish() &&;

 private:
  static void append_disks(std::span<const DiskState> disks, std::vector<double>& numbers);
  void write(const Sample& sample);
  void write(DiskId disk, const std::optional<Look>& look);
  void write(std::string_view key, std::span<const Shape> shapes);

  JsonWriter json_;
  std::vector<double> disks_;
  std::vector<double> ghosts_;
  std::vector<std::byte> file_;
};

// A disk's exact state. With a second world, each value that differs there is given beneath.
Facts describe_disk(DiskId id, const DiskNames& names, const World& world, const World* second = nullptr);

}  // namespace carom::viewer
