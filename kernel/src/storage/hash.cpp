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

inline std::uint64_t hash_slot(State& state, Slot slot) {
  Motion& motion = state.motions[slot];
  if (motion.is(flag::removed)) return 0;
  if (!motion.is(flag::digested)) digest_traits(state, slot);
  DiskDigests& digests = state.digests[slot];
  if (std::exchange(motion.swerved, false))
    digests.with_course = digest_of(record_of(state, slot).course, digests.traits);
  const std::array words{little_endian(static_cast<std::uint64_t>(motion.position.x)),
                         little_endian(static_cast<std::uint64_t>(motion.position.y))};
  return XXH3_64bits_withSeed(words.data(), sizeof words,
                              digests.with_course + (motion.flags & flag::stored));
}

}  // namespace

std::uint64_t disk_hash(State& state, Slot slot) { return hash_slot(state, slot); }

[[gnu::flatten]] std::uint64_t world_hash(State& state) {
  std::uint64_t disks = state.parked_hash;
  for (const Slot slot : state.active) disks += hash_slot(state, slot);
  Digest digest;
  for (const std::uint64_t word : {disks, state.scenery->digest, state.masks_digest, state.dormant_digest})
    digest(word);
  to_words(state, digest);
  return digest.value();
}

}  // namespace carom
