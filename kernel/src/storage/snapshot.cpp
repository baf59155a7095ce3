#include "storage/snapshot.hpp"

#include <algorithm>
#include <string>

#include "storage/digest.hpp"
#include "storage/disk_record.hpp"
#include "storage/soundness.hpp"
#include "validate.hpp"

namespace carom {
namespace {

constexpr std::array magic{std::byte{'C'}, std::byte{'R'}, std::byte{'M'}, std::byte{'S'}};
constexpr std::size_t checksum_size = 8;

using Checksum = std::array<std::byte, checksum_size>;

Checksum checksum_of(std::span<const std::byte> bytes) {
  return __builtin_bit_cast(Checksum, little_endian(XXH3_64bits(bytes.data(), bytes.size())));
}

class WordWriter {
 public:
  explicit WordWriter(std::size_t expected_size) : bytes_(expected_size) {
    std::copy(magic.begin(), magic.end(), bytes_.begin());
  }

  void operator()(std::uint64_t word) {
    constexpr std::size_t word_size_max = 10;
    if (size_ + word_size_max > bytes_.size()) [[unlikely]]
      bytes_.resize(2 * bytes_.size());
    std::byte* at = bytes_.data() + size_;
    for (; word >= 0x80; word >>= 7) *at++ = static_cast<std::byte>(word | 0x80);
    *at++ = static_cast<std::byte>(word);
    size_ = static_cast<std::size_t>(at - bytes_.data());
  }

  Snapshot finish() && {
    const auto checksum = checksum_of({bytes_.data(), size_});
    bytes_.resize(size_ + checksum_size);
    std::copy(checksum.begin(), checksum.end(), bytes_.end() - checksum_size);
    return std::move(bytes_);
  }

 private:
  Snapshot bytes_;
  std::size_t size_ = magic.size();
};

class WordReader {
 public:
  explicit WordReader(std::span<const std::byte> bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  std::uint64_t operator()() {
    std::uint64_t word = 0;
    for (int shift = 0; shift < 64 && at_ != end_; shift += 7) {
      const auto byte = std::to_integer<std::uint64_t>(*at_++);
      word |= (byte & 0x7F) << shift;
      if (byte < 0x80) return word;
    }
    sound_ = false;
    return 0;
  }
  // Whether all has been well so far.
  bool expect(bool condition) { return sound_ = sound_ && condition; }
  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }

 private:
  const std::byte* at_;
  const std::byte* end_;
  bool sound_ = true;
};

Error damaged(const std::string& how) { return {"is damaged: " + how, "snapshot"}; }

Result<> read_disks(State& state, WordReader& reader) {
  constexpr std::size_t record_size_min = 28;
  const std::uint64_t count = reader();
  if (count > limits::disks_max || count > reader.left() / record_size_min)
    return damaged("it claims too many disks");
  state.reserve_disks(static_cast<std::size_t>(count));
  std::vector<std::pair<Slot, DiskId>> sleepers;
  for (std::uint64_t index = 0; index < count; ++index) {
    DiskRecord record;
    from_words(record, reader);
    if (!is_sound(state, record))
      return damaged("disk " + std::to_string(record.traits.id) + " is out of range");
    const Slot slot = append_record(state, record);
    if (record.traits.next_sleeper != 0) sleepers.emplace_back(slot, record.traits.next_sleeper - 1);
  }
  for (const auto& [slot, next] : sleepers) {
    const std::optional<Slot> found = state.slot_of(next);
    if (!found) return damaged("a sleeping disk leans on one that is missing");
    state.extras[slot].next_sleeper = *found;
  }
  return {};
}

}  // namespace

Snapshot write_snapshot(const State& state) {
  WordWriter writer{state.ids.size() * 96 + 1024};
  writer(snapshot_version);
  writer(state.rules);
  to_words(state.scenery->definition, writer);
  to_words(state.masks, writer);
  to_words(state.dormant_loads, writer);
  for (const Book& book : state.ledger.books) to_words(book, writer);
  to_words(state, writer);
  writer(state.ids.size() - state.removed);
  for (Slot slot = 0; slot < state.ids.size(); ++slot) {
    if (!state.motions[slot].is(flag::removed)) to_words(record_of(state, slot), writer);
  }
  return std::move(writer).finish();
}

Result<State> read_snapshot(std::span<const std::byte> bytes) {
  if (bytes.size() < magic.size() + checksum_size || !std::equal(magic.begin(), magic.end(), bytes.begin()))
    return Error{"is not a Carom snapshot", "snapshot"};
  const std::span<const std::byte> covered = bytes.first(bytes.size() - checksum_size);
  WordReader reader{covered.subspan(magic.size())};
  if (const std::uint64_t version = reader(); version != snapshot_version) {
    return Error{"has snapshot version " + std::to_string(version) + ", and this build reads version " +
                     std::to_string(snapshot_version),
                 "snapshot"};
  }
  const std::uint64_t rules = reader();
  if (const Result<> known = validate_rules(rules); !known) return known.error().within("snapshot");
  const Checksum checksum = checksum_of(covered);
  if (!std::equal(checksum.begin(), checksum.end(), bytes.last(checksum_size).begin()))
    return damaged("its checksum does not match");

  WorldDef definition;
  from_words(definition, reader);
  if (!reader.expect(true)) return damaged("it ends early");
  if (const Result<> valid = validate(definition); !valid) return damaged(valid.error().text());
  State state{definition};
  state.rules = static_cast<std::uint32_t>(rules);
  from_words(state.masks, reader);
  state.masks_digest = digest_of(state.masks);
  from_words(state.dormant_loads, reader);
  state.dormant_digest = digest_of(state.dormant_loads);
  state.heap_woke = true;
  for (Book& book : state.ledger.books) from_words(book, reader);
  from_words(state, reader);
  if (const Result<> valid = validate(SetGravity{state.gravity}); !valid)
    return damaged(valid.error().text());
  CAROM_TRY(read_disks(state, reader));
  if (!reader.expect(reader.left() == 0)) return damaged("its length does not match its contents");
  if (const char* part = first_unsound_part(state))
    return damaged(std::string{"its "} + part + " are inconsistent");
  return state;
}

}  // namespace carom
