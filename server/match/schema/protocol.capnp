# The messages of a match, and the records of its log. Each is one packed Cap'n Proto message.
# docs/protocol.md says when each is sent.
@0xc7a1f3b25d94e683;
$import "/capnp/c++.capnp".namespace("carom::protocol");

struct ClientMessage {
  union {
    hello @0 :Hello;
    report @1 :Report;     # The only one that may travel in a datagram.
    vote @2 :Vote;
    upload @3 :State;      # Answers a Verdict that asks for it.
    desync @4 :State;      # The sender's own, at the tick whose hash it could not match.
    leave @5 :Void;
  }
}

struct ServerMessage {
  union {
    refusal @0 :Text;      # Final. The stream then closes.
    welcome @1 :Welcome;
    reset @2 :Checkpoint;  # Start from here, and forget all ticks received so far.
    ticks @3 :Ticks;       # May travel in a datagram, like pong.
    pong @4 :UInt64;
    idle @5 :UInt64;       # The clock has stopped at this tick, until later ones arrive.
    verdict @6 :Verdict;
    end @7 :Outcome;
  }
}

struct Record {
  union {
    opening @0 :Opening;
    tick @1 :LoggedTick;
    checkpoint @2 :LoggedCheckpoint;
    claim @3 :Claim;
    resumed @4 :UInt64;    # The new epoch.
    end @5 :Outcome;
  }
}

struct Hello {
  protocolVersion @0 :UInt32;
  rulesVersion @1 :UInt32;
  games @2 :List(GameBuild);
  spectate @3 :Bool;
  seat @4 :Int16 = -1;       # Any, if negative.
  ticket @5 :Data;           # 16 random bytes. Showing them again takes the same seat back.
  # To go on after a lost stream:
  matchId @6 :Text;
  epoch @7 :UInt64;          # Zero asks for a reset.
  received @8 :UInt64;
  confirmed @9 :UInt64;
}

struct GameBuild {
  id @0 :Text;
  build @1 :Text;
}

struct Spec {
  id @0 :Text;
  game @1 :Text;
  build @2 :Text;
  seats @3 :UInt32;
  seed @4 :UInt64;
  scene @5 :Text;
  options @6 :Text;
  playersToStart @7 :UInt32;
  ticksMax @8 :UInt64;
  spectatorDelayTicks @9 :UInt32;
}

struct Welcome {
  spec @0 :Spec;
  relayed @1 :Bool;
  seat @2 :Int16 = -1;       # Negative for a spectator.
  sequence @3 :UInt64;       # Of the seat's last applied input.
  tick @4 :UInt64;           # The newest that this peer may see.
  epoch @5 :UInt64;          # Changes each time the match resumes from its log.
  resumedAt @6 :UInt64;      # Ticks from this one on may differ from those of the epoch before.
  continues @7 :Bool;        # If not, a reset follows.
  peer @8 :UInt64;
  datagramKey @9 :Data;      # Empty if there are no datagrams.
}

struct Report {
  serial @0 :UInt64;         # Counts up, so that an overtaken report is known.
  resets @1 :UInt32;         # How many this stream has brought. The next three hold only since the last.
  received @2 :UInt64;       # All ticks before this have arrived.
  confirmed @3 :UInt64;      # All ticks before this have been stepped.
  gap @4 :Bool;              # Tick `received` is known to have been lost.
  datagrams @5 :Bool;        # They are getting through in both directions.
  waiting @6 :Bool;          # At `confirmed`, only an input can change anything.
  ping @7 :UInt64;           # Unless zero, comes back as a pong by the way it came.
  inputs @8 :List(Change);   # All that no received tick holds yet, oldest first.
}

struct Change {
  # One change to a seat. In a report, the tick is the earliest on which it should happen.
  tick @0 :UInt32;           # Counted from Ticks.first or Report.received.
  kind @1 :Kind;
  seat @2 :UInt8;
  sequence @3 :UInt64;       # Numbers a seat's held and action changes.
  input @4 :Data;

  enum Kind {
    held @0;
    action @1;
    join @2;
    leave @3;
  }
}

struct Ticks {
  first @0 :UInt64;
  checks @1 :List(UInt32);   # One per tick: part of the hash after it. Zeros in a relayed match.
  changes @2 :List(Change);  # By tick. A seat that has none keeps its held input.
}

struct State {
  tick @0 :UInt64;
  world @1 :Data;            # A snapshot. Empty for the setup's own start.
  game @2 :Data;
}

struct Checkpoint {
  state @0 :State;
  seats @1 :List(SeatState);

  struct SeatState {
    present @0 :Bool;
    sequence @1 :UInt64;
    held @2 :Data;
  }
}

struct Vote {
  # In a relayed match, what a player holds at each checkpoint tick.
  tick @0 :UInt64;
  worldHash @1 :UInt64;
  gameHash @2 :UInt64;
  over @3 :Bool;
  result @4 :Text;
}

struct Verdict {
  agreed @0 :Vote;
  upload @1 :Bool;
}

struct Outcome {
  ending @0 :Ending;
  tick @1 :UInt64;
  worldHash @2 :UInt64;
  gameHash @3 :UInt64;
  text @4 :Text;

  enum Ending {
    result @0;
    tickLimit @1;
    abandoned @2;
    aborted @3;
  }
}

struct Opening {
  protocolVersion @0 :UInt32;
  rulesVersion @1 :UInt32;
  spec @2 :Spec;
  relayed @3 :Bool;
  epoch @4 :UInt64;
  game @5 :Data;             # Its state at tick 0, unless relayed.
}

struct LoggedTick {
  ticks @0 :Ticks;           # Just one.
  worldHash @1 :UInt64;      # These three are empty in a relayed match.
  gameHash @2 :UInt64;
  commands @3 :Data;
}

struct LoggedCheckpoint {
  checkpoint @0 :Checkpoint;
  since @1 :Ticks;           # Already logged: a relayed match learns a state only later.
  claims @2 :List(Claim);
  epoch @3 :UInt64;
}

struct Claim {
  seat @0 :UInt8;
  ticketHash @1 :Data;       # Empty for a free seat.
  player @2 :Text;
}
