# The messages inside a replay's frames. docs/replay-format.md describes the frames and the encodings.
@0xd3f6a1c47be92058;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("carom::stored");

struct Header {
  rulesVersion @0 :UInt32;
  game @1 :Game;  # Null in a run of a scene alone.
  inputsOnly @2 :Bool;
  names @3 :List(Name);
  check @4 :List(UInt64);  # The scene's "check" object, as words.
  metadata @5 :List(Entry);

  struct Game {
    id @0 :Text;
    build @1 :Text;
    seats @2 :UInt32;
    seed @3 :UInt64;
    scene @4 :Text;
    options @5 :Text;
  }

  struct Name {
    disk @0 :UInt32;
    name @1 :Text;
  }

  struct Entry {
    key @0 :Text;
    value @1 :Text;
  }
}

struct Keyframe {
  worldHash @0 :UInt64;
  gameHash @1 :UInt64;
  world @2 :List(Data);  # The snapshot, in pieces: one Data holds less than 512 MiB.
  game @3 :Data;
}

# A run of ticks. It is read without any earlier chunk: each starts with no commands and every seat absent.
struct Chunk {
  # The low 16 bits of each hash after each tick. A list is empty if all of its items would be zero.
  worldHashes @0 :List(UInt16);
  gameHashes @1 :List(UInt16);
  # The whole hashes after the last tick, if known.
  hasLastHashes @2 :Bool;
  lastWorldHash @3 :UInt64;
  lastGameHash @4 :UInt64;

  changes @5 :List(Change);  # What differs from the tick before.
  inputBytes @6 :Data;  # The bytes of each `held` and `action`, in order.
  commandWords @7 :List(UInt64);  # The words of each `command`, in order.

  struct Change {
    gap @0 :UInt16;  # Ticks since the previous change, or since the start of the chunk.
    kind @1 :Kind;
    index @2 :UInt32;
  }

  enum Kind {
    join @0;  # `index` is the seat.
    leave @1;
    held @2;  # `index` is the seat, plus 256 times the number of bytes.
    action @3;  # Likewise. It lasts for this tick alone.
    commandCount @4;  # The list of commands is cut to `index` items.
    command @5;  # Replaces item `index` of that list or, one past its end, adds to it.
  }
}

struct End {
  result @0 :Text;
  keyframes @1 :List(Place);

  struct Place {
    tick @0 :UInt64;
    distance @1 :UInt64;  # Bytes from the start of the keyframe's frame to the start of this one.
  }
}
