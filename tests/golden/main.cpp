// carom_golden check ROOT   compares every tick of the corpus with the stored hashes: at each vector width,
//                           on 1, 2 and 7 threads, and resumed from the stored snapshots.
// carom_golden write ROOT   stores them.
#include <hwy/targets.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>

#include "carom/collide.hpp"
#include "carom/trig.hpp"
#include "corpus.hpp"

namespace carom::golden {
namespace {

// A hash of what a world reports, which its own hash does not cover.
class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return XXH3_64bits(bytes_.data(), bytes_.size()); }

 private:
  void add_one(std::uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) bytes_.push_back(static_cast<std::byte>(number >> shift));
  }
  void add_one(Fixed number) { add_one(static_cast<std::uint64_t>(number.raw)); }
  void add_one(Part part) { add(static_cast<std::uint64_t>(part.kind), part.index); }
  void add_one(const Total& total) {
    for (const std::uint64_t word : total.words()) add_one(word);
  }
  void add_one(const Snapshot& snapshot) { bytes_.insert(bytes_.end(), snapshot.begin(), snapshot.end()); }
  template <class Number>
  void add_one(const Vector<Number>& vector) {
    add(vector.x, vector.y);
  }

  std::vector<std::byte> bytes_;
};

void add_readings(Digest& digest, const World& world) {
  digest.add(world.snapshot(), world.momentum(), world.energy(), world.worst_overlap(), world.impacts().disk);
  for (const Account& account : world.accounts().by_source) digest.add(account.impulse, account.work);
  for (const DiskState& disk : world.disks()) digest.add(disk.position, disk.velocity, disk.spin, disk.angle);

  const Vec start = world.disks().back().position;
  for (const Fixed heading : {0.1_fx, 2_fx, 4.5_fx}) {
    const Cast cast{start, start + polar(20_fx, heading), heading / 20, all_layers, world.disks().back().id};
    if (const auto hit = world.cast(cast).value())
      digest.add(hit->part, hit->fraction, hit->position, hit->normal);
  }
  for (const DiskId disk : world.disks_in_circle(start, 3_fx).value()) digest.add(disk);
  for (const DiskId disk : world.disks_in_box(start, start + Vec{3_fx, 2_fx}).value()) digest.add(disk);
}

std::string line_of(std::uint64_t tick, std::uint64_t hash, const Digest& digest) {
  std::ostringstream line;
  line << tick << std::hex << std::setfill('0') << ' ' << std::setw(16) << hash << ' ' << std::setw(8)
       << (digest.value() >> 32) << '\n';
  return line.str();
}

// Steps up to `end`, and gives a line for each tick: its number, the world's hash and the digest.
std::string play(const Run& run, World& world, std::uint64_t end) {
  constexpr std::uint64_t ticks_between_readings = 10;
  std::string lines;
  while (world.tick() < end) {
    for (const Command& command : run.commands(world.tick())) world.apply(command).value();
    world.step();
    Digest digest;
    for (const Event& event : world.events()) {
      digest.add(static_cast<std::uint64_t>(event.kind), event.disk, event.other, event.instant,
                 event.position, event.normal, event.impulse);
    }
    if (world.tick() % ticks_between_readings == 0) add_readings(digest, world);
    lines += line_of(world.tick(), world.hash(), digest);
  }
  return lines;
}

// The functions that need no world.
std::string law_lines() {
  Dice dice;
  Digest digest;
  for (int i = 0; i < 2'000; ++i) {
    const Vec vector = dice.vector(Fixed{std::int64_t{1} << (i % 62)});
    digest.add(sin(vector.x), cos(vector.y), atan2(vector.y, vector.x), sqrt(vector.x), length(vector));
    digest.add(vector.x * vector.y, vector.x / vector.y, Fixed::from_double(std::ldexp(i, -i % 40)).value());
    const Aftermath aftermath = collide({{dice.vector(100'000_fx), dice.between(0.001_fx, 5_fx)},
                                         {dice.vector(10_fx), dice.between(0.001_fx, 5_fx)},
                                         dice.vector(1_fx),
                                         dice.between(0_fx, 1_fx)})
                                    .value();
    digest.add(aftermath.velocity_a, aftermath.velocity_b, aftermath.after.energy);
  }
  return line_of(0, 0, digest);
}

std::string read_file(const std::string& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot read " + path};
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream file{path, std::ios::binary};
  if (!(file << bytes << std::flush)) throw std::runtime_error{"cannot write " + path};
}

void write_corpus(const std::string& folder) {
  write_file(folder + "/law.hashes", law_lines());
  for (const Run& run : corpus()) {
    World world = World::create(run.world).value();
    const std::string first_half = play(run, world, run.ticks / 2);
    const Snapshot snapshot = world.snapshot();
    write_file(folder + "/" + run.name + ".hashes", first_half + play(run, world, run.ticks));
    if (run.is_large()) continue;
    write_file(folder + "/" + run.name + ".snapshot",
               {reinterpret_cast<const char*>(snapshot.data()), snapshot.size()});
  }
}

void compare(const std::string& lines, const std::string& stored, const std::string& what) {
  std::istringstream stream{lines};
  for (std::string line; std::getline(stream, line);) {
    if (stored.find(line) != std::string::npos) continue;
    throw std::runtime_error{what + " differs from the stored run at tick " + line.substr(0, line.find(' '))};
  }
}

void check_run(const Run& run, const std::string& folder, const Execution& execution,
               const std::string& how) {
  const std::string stored = read_file(folder + "/" + run.name + ".hashes");
  World world = World::create(run.world).value();
  world.set_execution(execution);
  compare(play(run, world, run.ticks), stored, run.name + how);
  if (run.is_large()) return;

  const std::string snapshot = read_file(folder + "/" + run.name + ".snapshot");
  world.restore(std::as_bytes(std::span{snapshot.data(), snapshot.size()})).value();
  compare(play(run, world, run.ticks), stored, run.name + how + ", resumed from its snapshot,");
}

// So that the corpus cannot lose its coverage unnoticed when the rules change.
void check_coverage(const std::vector<Run>& runs) {
  std::set<std::string> missing{"sleep"};
  for (int kind = 0; kind <= static_cast<int>(EventKind::jam); ++kind)
    missing.insert(to_string(static_cast<EventKind>(kind)));
  for (int kind = 1; kind <= static_cast<int>(PartKind::sensor); ++kind)
    missing.insert(to_string(static_cast<PartKind>(kind)));
  for (const Run& run : runs) {
    for (World world = World::create(run.world).value(); !run.is_large() && world.tick() < run.ticks;) {
      play(run, world, world.tick() + 1);
      for (const Event& event : world.events())
        missing.erase(to_string(event.kind)), missing.erase(to_string(event.other.kind));
      if (world.disks().back().asleep) missing.erase("sleep");
    }
  }
  if (!missing.empty()) throw std::runtime_error{"no run of the corpus has any " + *missing.begin()};
}

void for_each_vector_width(const std::function<void(const std::string&)>& visit) {
#ifdef HWY_COMPILE_ONLY_STATIC
  visit(hwy::TargetName(HWY_STATIC_TARGET));
#else
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    visit(hwy::TargetName(target));
  }
#endif
}

void check_corpus(const std::string& folder) {
#ifdef __EMSCRIPTEN__
  const std::vector<unsigned> more_threads;
#else
  const std::vector<unsigned> more_threads{2, 7};
#endif
  compare(law_lines(), read_file(folder + "/law.hashes"), "the law");
  const std::vector<Run> runs = corpus();
  check_coverage(runs);
  for (const Run& run : runs) {
    for (const unsigned threads : more_threads) {
      if (run.is_large())
        check_run(run, folder, {.threads = threads}, " on " + std::to_string(threads) + " threads");
    }
  }
  std::string widths;
  for_each_vector_width([&](const std::string& width) {
    for (const Run& run : runs) check_run(run, folder, {}, " with " + width);
    widths += " " + width;
  });
  std::cout << runs.size() << " runs match; threads: 1" << (more_threads.empty() ? "" : " 2 7")
            << "; vectors:" << widths << '\n';
}

}  // namespace
}  // namespace carom::golden

int main(int argc, char** argv) try {
  using namespace carom::golden;
  const std::string verb = argc == 3 ? argv[1] : "";
  if (verb != "check" && verb != "write") return std::cerr << "Usage: carom_golden (check | write) ROOT\n", 2;
  (verb == "check" ? check_corpus : write_corpus)(folder_in(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
