#include "storage/hash.hpp"

#include "storage/digest.hpp"
#include "storage/disk_record.hpp"

namespace carom {
namespace {

[[gnu::noinline, gnu::flatten]] void digest_traits(State& state, Slot slot) {
  state.digests[slot] = digest_of(record_of(state, slot).traits);
  state.motions[slot].set(flag::digested);
}

inline std::uint64_t hash_slot(State& state, Slot slot) {
  const Motion& motion = state.motions[slot];
  if (motion.is(flag::removed)) return 0;
  if (!motion.is(flag::digested)) digest_traits(state, slot);
  const std::array words{little_endian(static_cast<std::uint64_t>(motion.position.x)),
                         little_endian(static_cast<std::uint64_t>(motion.position.y))};
  return XXH3_64bits_withSeed(words.data(), sizeof words,
                              state.digests[slot] + (motion.flags & flag::stored));
}

}  // namespace

std::uint64_t disk_hash(State& state, Slot slot) { return hash_slot(state, slot); }

std::uint64_t world_hash(State& state) {
  std::uint64_t disks = state.parked_hash;
  for (const Slot slot : state.active) disks += hash_slot(state, slot);
  Digest digest;
  for (const std::uint64_t word : {disks, state.scenery->digest, state.masks_digest}) digest(word);
  to_words(state, digest);
  return digest.value();
}

}  // namespace carom
