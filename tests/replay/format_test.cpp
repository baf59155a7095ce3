#include <xxhash.h>

#include "carom/scene_run.hpp"
#include "fixtures.hpp"
#include "format/messages.hpp"
#include "format/words.hpp"

namespace carom::replay_test {
namespace {

std::vector<Frame> frames_of(const Bytes& bytes) {
  const FrameSource source{bytes};
  std::vector<Frame> frames;
  for (auto frame = source.find_frame(0); frame; frame = source.find_frame(frame->end()))
    frames.push_back(*frame);
  return frames;
}

Bytes first_bytes(const Bytes& bytes, std::size_t count) { return {bytes.data(), bytes.data() + count}; }

Bytes flipped(Bytes bytes, std::size_t offset, int bit = 0) {
  return bytes.at(offset) ^= std::byte{1} << bit, bytes;
}

// Changes four bytes, and mends the checksum that follows the first `covered` bytes from `start`.
Bytes forged(Bytes bytes, std::size_t start, std::size_t covered, std::size_t field, std::uint32_t value) {
  const auto put = [&](std::size_t at, std::uint32_t number) {
    for (int index = 0; index < 4; ++index)
      bytes[start + at + index] = static_cast<std::byte>(number >> 8 * index);
  };
  put(field, value);
  put(covered, XXH32(&bytes[start], covered, 0));
  return bytes;
}

Bytes recovered(const Bytes& bytes, Recovery& recovery, std::uint64_t from = 0) {
  Bytes whole;
  recovery = recover(opened(bytes), sink_into(whole), from).value();
  return whole;
}

TEST(ReplayFormat, KeepsEveryCommandAndTheHeader) {
  const Scene scene = everything();
  const Replay replay = opened(record_scene(scene, 100));
  EXPECT_TRUE(replay.header() == (ReplayHeader{.names = scene.names, .check = scene.check}));
  EXPECT_EQ(replay.result(), "done");
  std::vector<TimedCommand> commands;
  for (TickReader ticks{replay, replay.keyframes()[0]}; !ticks.at_end();) {
    ticks.next().value();
    for (const Command& command : ticks.record().commands) commands.push_back({ticks.record().tick, command});
  }
  EXPECT_TRUE(commands == scene.commands);
  EXPECT_EQ(verify(replay).value().hashes.world, world_after(scene, 100).hash());
}

// Stored replays depend on the order of the commands and of their fields.
TEST(ReplayFormat, EncodesCommandsAsTheSpecificationSays) {
  Words words;
  append_words(words, ChangeDisk{.disk = 2, .velocity = Vec{Fixed{3}, Fixed{-3}}, .tag = 0});
  append_words(words, Strike{.speed = Fixed{1}});
  append_words(words, SetMask{{PartKind::sensor, 0}, 1});
  EXPECT_EQ(words, (Words{0, 1 + 16 + 16384, 2, 6, 5, 0, 1, 4, 2, 8, 3, 1, 7, 1}));
}

TEST(ReplayFormat, KeepsRandomInputsAndCommandsAcrossChunks) {
  Random random{1};
  std::vector<TickRecord> written(300, {.inputs = std::vector<SeatInput>(seats_max)});
  Bytes bytes;
  ReplayWriter writer = ReplayWriter::create(sink_into(bytes), {.game = GameSetup{.seats = seats_max}},
                                             Keyframe::of(World{}), {.chunk_ticks = 37})
                            .value();
  const auto random_input = [&] {
    return Input::from_bytes(Bytes(random.below(64), static_cast<std::byte>(random.next()))).value();
  };
  for (std::size_t tick = 1; tick < written.size(); ++tick) {
    TickRecord& record = written[tick] = written[tick - 1];
    record.inputs[random.below(seats_max)] = {random.below(2) == 0, random_input(), random_input()};
    if (random.below(3) == 0) record.commands.resize(random.below(5));
    for (Command& command : record.commands) {
      if (random.below(3) == 0) command = SetGravity{{random.between(-Fixed::max(), {}), Fixed::max()}};
    }
    writer.add_tick(record.inputs, record.commands, Hashes{}).value();
  }
  writer.finish().value();
  const Replay replay = opened(bytes);
  TickReader ticks{replay, replay.keyframes()[0]};
  for (const TickRecord& record : std::span{written}.subspan(1)) {
    ticks.next().value();
    ASSERT_TRUE(ticks.record().inputs == record.inputs && ticks.record().commands == record.commands)
        << ticks.record().tick;
  }
  EXPECT_TRUE(ticks.at_end());
}

TEST(ReplayFormat, CutAtAnyByteGivesUpEveryWholeChunk) {
  const Bytes whole = record_scene(small_gas(), 40);
  const std::vector<Frame> frames = frames_of(whole);
  std::set<Bytes> recoveries;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    std::uint64_t intact = 0;
    for (const Frame& frame : frames) intact += frame.end() <= size ? frame.tick_count : 0;
    const Bytes cut = first_bytes(whole, size);
    const Replay replay = opened(cut);
    ASSERT_EQ(replay.last_tick(), intact) << size;
    ASSERT_THAT(replay.problem()->text(), HasSubstr("cut short"));
    ASSERT_EQ(replay.playable(), size >= frames[1].end());
    if (!replay.playable()) continue;
    Recovery recovery;
    recoveries.insert(recovered(cut, recovery));
    ASSERT_EQ(recovery.written, (TickRange{0, intact}));
  }
  for (const Bytes& bytes : recoveries) EXPECT_EQ(problem_of(bytes), "none");
}

TEST(ReplayFormat, DetectsAnyFlippedBit) {
  const Bytes whole =
      record_scene(parse_scene(R"({"disks": [{"position": [0, 0], "radius": 1}]})").value(), 31);
  for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    Replay replay = opened(flipped(whole, bit / 8, static_cast<int>(bit % 8)));
    replay.scan().value();
    ASSERT_TRUE(replay.damaged()) << "bit " << bit;
  }
}

TEST(ReplayFormat, RecoveryPassesOverDamageThatCostsNoTick) {
  const Bytes whole = record_scene(small_gas(), 100);
  for (const std::size_t offset : {std::size_t{9}, opened(whole).keyframes()[1].offset + 5,
                                   opened(whole).keyframes()[2].offset + 50, whole.size() - 20}) {
    Recovery recovery;
    EXPECT_EQ(problem_of(recovered(flipped(whole, offset), recovery)), "none");
    EXPECT_EQ(recovery.written, (TickRange{0, 100}));
  }
}

TEST(ReplayFormat, RecoveryOffersWhatLiesPastADamagedChunk) {
  const Bytes whole = record_scene(small_gas(), 100);
  const Bytes damaged = flipped(whole, opened(whole).keyframes()[2].offset - 3);
  Recovery recovery;
  EXPECT_EQ(problem_of(recovered(damaged, recovery)), "none");
  EXPECT_EQ(recovery.written, (TickRange{0, 50}));
  EXPECT_EQ(recovery.later, (std::vector<TickRange>{{60, 100}}));
  EXPECT_EQ(verify(opened(recovered(damaged, recovery, 60))).value().hashes.world,
            world_after(small_gas(), 100).hash());
}

TEST(ReplayFormat, NoticesAFrameThatIsMissingOrRepeated) {
  const Bytes whole = record_scene(small_gas(), 40);
  for (const Frame& frame : frames_of(whole)) {
    Bytes without = first_bytes(whole, frame.offset);
    without.insert(without.end(), whole.data() + frame.end(), whole.data() + whole.size());
    EXPECT_NE(problem_of(without), "none") << frame.offset;
    Bytes twice = first_bytes(whole, frame.end());
    twice.insert(twice.end(), whole.data() + frame.offset, whole.data() + whole.size());
    EXPECT_NE(problem_of(twice), "none") << frame.offset;
  }
}

TEST(ReplayFormat, PlaysWhileItGrows) {
  const Bytes whole = record_scene(small_gas(), 70);
  Replay replay;
  std::optional<Player> player;
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    replay.append(std::span{whole}.subspan(at, std::min<std::size_t>(7, whole.size() - at))).value();
    if (!player && replay.playable()) player = Player::create(replay).value();
    while (player && !player->at_end()) player->step().value();
  }
  EXPECT_FALSE(replay.problem());
  EXPECT_EQ(player->world().hash(), world_after(small_gas(), 70).hash());
}

TEST(ReplayFormat, TheHeadAndTheTailFromAnyKeyframeAreAReplay) {
  const Bytes whole = record_scene(small_gas(), 100);
  Bytes spliced = first_bytes(whole, opened(whole).keyframes()[0].offset);
  spliced.insert(spliced.end(), whole.data() + opened(whole).keyframe_before(75).offset,
                 whole.data() + whole.size());
  EXPECT_EQ(opened(spliced).first_tick(), 60);
  EXPECT_EQ(problem_of(spliced), "none");
}

TEST(ReplayFormat, AJournalResumesAfterACrashAndPacksSmaller) {
  const Bytes journal = record_scene(small_gas(), 100, {.chunk_ticks = 1});
  Bytes resumed = first_bytes(journal, journal.size() * 2 / 3);
  const Replay unfinished = opened(resumed);
  resumed.resize(unfinished.intact_bytes());
  ReplayWriter writer = ReplayWriter::resume(sink_into(resumed), unfinished).value();
  SceneRun run{world_after(small_gas(), unfinished.last_tick()), small_gas()};
  while (run.world().tick() < 100) run.step().value(), writer.add_tick(run.commands(), run.world()).value();
  writer.finish().value();
  EXPECT_FALSE(diff(opened(resumed), opened(journal)).value());

  Recovery recovery;
  const Bytes packed = recovered(journal, recovery);
  EXPECT_EQ(problem_of(packed), "none");
  EXPECT_LT(packed.size(), journal.size() / 3);
}

TEST(ReplayFormat, AWriterStopsAtItsFirstError) {
  int calls = 0;
  const Sink fills_up = [&](std::span<const std::byte>) {
    return ++calls == 3 ? Error{"disk full"} : Result<>{};
  };
  World world;
  ReplayWriter writer = ReplayWriter::create(fills_up, {}, Keyframe::of(world), {.chunk_ticks = 1}).value();
  world.step();
  EXPECT_EQ(error_of(writer.add_tick({}, world)), "disk full");
  EXPECT_EQ(error_of(writer.finish()), "disk full");
  EXPECT_EQ(calls, 3);
}

TEST(ReplayFormat, KeyframesThinOutSoTheIndexStaysSmall) {
  const Replay replay = opened(record_scene({}, 20'000, {.keyframe_ticks = 1}));
  EXPECT_LT(replay.keyframes().size(), 500);
  for (std::uint64_t tick = 0; tick < 20'000; tick += 97)
    EXPECT_LE(tick - replay.keyframe_before(tick).tick, tick / 64 + 1);
}

struct Sample {
  std::string name;
  std::string reading;
  std::function<Bytes(const Bytes& whole)> make;
};

Bytes with_header(const ReplayHeader& header, const Bytes& whole) {
  Bytes bytes;
  append_preamble(bytes);
  append_header(bytes, header).value();
  bytes.insert(bytes.end(), whole.data() + frames_of(whole)[1].offset, whole.data() + whole.size());
  return bytes;
}

Bytes with_wrong_hash(const Bytes& /*whole*/) {
  World world;
  Bytes bytes;
  ReplayWriter writer = ReplayWriter::create(sink_into(bytes), {}, Keyframe::of(world)).value();
  while (world.tick() < 9) {
    world.step();
    writer.add_tick({}, {}, {.world = world.hash() + (world.tick() >= 7 ? 1 : 0)}).value();
  }
  writer.finish().value();
  return bytes;
}

// docs/replay-format.md lists these.
std::vector<Sample> samples() {
  return {
      {"whole", "none", [](const Bytes& whole) { return whole; }},
      {"match", "none", [](const Bytes&) { return record_match(100, 1); }},
      {"inputs-only", "unusable: holds only inputs", [](const Bytes&) { return record_match(100, 1, true); }},
      {"cut", "; 20 ticks are intact",
       [](const Bytes& whole) { return first_bytes(whole, frames_of(whole)[4].end() - 1); }},
      {"flipped-bit", "wrong checksum on a frame's content; 10 ticks are intact",
       [](const Bytes& whole) { return flipped(whole, frames_of(whole)[3].end() - 1); }},
      {"wrong-hash", "mismatch at tick 7", with_wrong_hash},
      {"huge-claim", "claims to hold 1000000000, which is outside the limits",
       [](const Bytes& whole) {
         return forged(first_bytes(whole, frames_of(whole)[0].end()), preamble_bytes, 32, 8, 1'000'000'000);
       }},
      {"newer-format", "unusable: has replay format version 1000",
       [](const Bytes& whole) { return forged(whole, 0, 12, 8, 1000); }},
      {"newer-rules", "unusable: was recorded under rules version 1000",
       [](const Bytes& whole) { return with_header({.rules_version = 1000}, whole); }},
  };
}

std::filesystem::path path_of(const Sample& sample) {
  return source_path("tests/replay/samples/" + sample.name + ".carom");
}

TEST(ReplaySamples, EachGivesItsExpectedReading) {
  const std::array games{tally_game()};
  for (const Sample& sample : samples()) {
    const std::string content = read_file(path_of(sample), 1 << 20).value();
    const auto bytes = std::as_bytes(std::span{content});
    EXPECT_THAT(problem_of({bytes.begin(), bytes.end()}), HasSubstr(sample.reading)) << sample.name;
    if (sample.name == "match" || sample.name == "inputs-only") {
      EXPECT_EQ(problem_of({bytes.begin(), bytes.end()}, {.games = games}), "none");
    }
  }
}

// Run by scripts/update-golden.sh.
TEST(ReplaySamples, DISABLED_Write) {
  const Bytes whole = record_scene(everything(), 100);
  for (const Sample& sample : samples()) {
    OutputFile file = OutputFile::create(path_of(sample)).value();
    file.write(sample.make(whole)).value();
    file.commit().value();
  }
}

}  // namespace
}  // namespace carom::replay_test
