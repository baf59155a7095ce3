#include "storage/hash.hpp"

#include "storage/digest.hpp"
#include "storage/disk_record.hpp"

namespace carom {
namespace {

[[gnu::noinline, gnu::flatten]] void digest_traits(State& state, Slot slot) {
  state.digests[slot].traits = digest_of(record_of(state, slot).traits);
  state.motions[slot].set(flag::digested);
  state.motions[slot].swerved = true;
}

std::uint64_t hash_digested(const Motion& motion, const DiskDigests& digests) {
  const std::array words{little_endian(static_cast<std::uint64_t>(motion.position.x)),
                         little_endian(static_cast<std::uint64_t>(motion.position.y))};
  return XXH3_64bits_withSeed(words.data(), sizeof words,
                              digests.with_course + (motion.flags & flag::stored));
}

inline std::uint64_t hash_slot(State& state, Slot slot) {
  Motion& motion = state.motions[slot];
  if (motion.is(flag::removed)) return 0;
  if (!motion.is(flag::digested)) digest_traits(state, slot);
  DiskDigests& digests = state.digests[slot];
  if (std::exchange(motion.swerved, false))
    digests.with_course = digest_of(record_of(state, slot).course, digests.traits);
  return hash_digested(motion, digests);
}

// Which disks were struck cannot be predicted, so they are set aside without a branch and done afterwards.
std::uint64_t hash_slots(State& state, std::span<const Slot> slots) {
  constexpr std::size_t batch_size = 256;
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < slots.size(); first += batch_size) {
    std::array<Slot, batch_size> stale;  // NOLINT(*-member-init): only what is written is read.
    std::size_t stale_count = 0;
    for (const Slot slot : slots.subspan(first, std::min(batch_size, slots.size() - first))) {
      const Motion& motion = state.motions[slot];
      const std::uint64_t is_stale =
          std::uint64_t{motion.swerved} |
          std::uint64_t{(motion.flags & (flag::removed | flag::digested)) != flag::digested};
      stale[stale_count] = slot;
      stale_count += is_stale;
      sum += hash_digested(motion, state.digests[slot]) & (is_stale - 1);
    }
    for (const Slot slot : std::span{stale}.first(stale_count)) prefetch(&state.bodies[slot]);
    for (const Slot slot : std::span{stale}.first(stale_count)) sum += hash_slot(state, slot);
  }
  return sum;
}

}  // namespace

std::uint64_t disk_hash(State& state, Slot slot) { return hash_slot(state, slot); }

[[gnu::flatten]] std::uint64_t world_hash(State& state) {
  const std::uint64_t disks = state.parked_hash + hash_slots(state, state.active);
  Digest digest;
  for (const std::uint64_t word : {disks, state.scenery->digest, state.masks_digest, state.dormant_digest})
    digest(word);
  to_words(state, digest);
  return digest.value();
}

}  // namespace carom
