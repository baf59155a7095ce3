/* Carom's C interface, for engines and other languages.
 *
 * Errors.  A call that can fail returns a carom_status, and carom_last_error() then says why. No exception
 *          ever leaves the library. A null pointer is refused, unless it is said to be allowed. The calls
 * that return a plain value give zero for a null handle. Numbers. A carom_fixed counts units of 1e-9. Only
 * these integers are the same on every machine. Arrays.  A call that fills `items` sets `*count` to the
 * number that there are. If that is more than `capacity` it returns CAROM_TOO_SMALL and writes none, so call
 * it with NULL and 0 to size a buffer. Text is UTF-8, and its count includes the final zero. Threads. One
 * thread at a time may use a handle, even through a const pointer. Changes. While CAROM_API_VERSION stays the
 * same, functions are only added and no struct changes. */
#ifndef CAROM_H
#define CAROM_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAROM_API_VERSION 1

typedef enum carom_status {
  CAROM_OK = 0,
  CAROM_BAD_INPUT = 1, /* Also a file that cannot be read or written. */
  CAROM_TOO_SMALL = 2,
  CAROM_CHECK_FAILED = 3, /* A replay is damaged, or does not play as it was recorded. */
  CAROM_OUT_OF_MEMORY = 4,
  CAROM_INTERNAL_ERROR = 5
} carom_status;

/* Why this thread's last failed call failed. Valid until its next one. */
const char* carom_last_error(void);
uint32_t carom_api_version(void);
/* Two machines simulate alike if these are equal. */
uint32_t carom_rules_version(void);

/* ---- Numbers ---- */

typedef int64_t carom_fixed;
#define CAROM_ONE INT64_C(1000000000)

typedef struct carom_vec {
  carom_fixed x, y;
} carom_vec;

/* The nearest, halves away from zero. NaN and what cannot fit become INT64_MAX, which every call refuses. */
carom_fixed carom_from_double(double value);
double carom_to_double(carom_fixed value);
/* These give the same bits everywhere, so a game may use them. Angles are in radians. */
carom_fixed carom_multiply(carom_fixed a, carom_fixed b);
carom_fixed carom_divide(carom_fixed a, carom_fixed b);
carom_fixed carom_length(carom_vec vector);
carom_fixed carom_heading(carom_vec vector);
carom_vec carom_polar(carom_fixed length, carom_fixed heading);

/* ---- Worlds ---- */

typedef struct carom_world carom_world;

typedef enum carom_part_kind {
  CAROM_PART_NONE,
  CAROM_PART_DISK,
  CAROM_PART_WALL,
  CAROM_PART_ARC,
  CAROM_PART_BUMPER,
  CAROM_PART_POCKET,
  CAROM_PART_PADDLE,
  CAROM_PART_SENSOR
} carom_part_kind;

typedef struct carom_part {
  uint32_t kind;  /* A carom_part_kind. */
  uint32_t index; /* A disk's id, or a part's place in its list in the scene. */
} carom_part;

typedef struct carom_disk {
  uint32_t id;
  uint16_t in_play;
  uint16_t asleep;
  carom_vec position, velocity, roll, force;
  carom_fixed radius, mass, restitution, friction, spin, angle, damping;
  uint32_t layers, mask;
  uint64_t tag;
} carom_disk;

/* For drawing alone. */
typedef struct carom_pose {
  double x, y, angle, radius;
  uint64_t tag;
  uint32_t id;
} carom_pose;

typedef enum carom_event_kind {
  CAROM_EVENT_IMPACT,
  CAROM_EVENT_POCKET,
  CAROM_EVENT_SENSOR_ENTER,
  CAROM_EVENT_SENSOR_EXIT,
  CAROM_EVENT_OUT_OF_RANGE,
  CAROM_EVENT_JAM
} carom_event_kind;

typedef struct carom_event {
  uint32_t kind; /* A carom_event_kind. */
  uint32_t disk;
  carom_part other;
  carom_fixed instant; /* How far through the tick, from 0 to CAROM_ONE. */
  carom_vec position;  /* Of the disk's centre then. */
  carom_vec normal;    /* From `other` toward the disk. */
  carom_vec impulse;   /* What the disk gained, stopping at INT64_MAX either way. */
} carom_event;

/* Rounded to doubles. carom_world_state_json() has them exactly. */
typedef struct carom_totals {
  double momentum_x, momentum_y, energy;
  uint64_t disk_impacts, wall_impacts;
} carom_totals;

typedef struct carom_hit {
  carom_part part;      /* CAROM_PART_NONE if it met nothing. */
  carom_fixed fraction; /* Of the way from start to end. */
  carom_vec position, normal;
} carom_hit;

#define CAROM_NO_DISK UINT32_MAX
#define CAROM_ALL_LAYERS UINT32_MAX

/* From the text of a scene file; "{}" is an empty world. The scene's commands play as the world is stepped.
 */
carom_status carom_world_create(const char* scene, carom_world** world);
carom_status carom_world_load(const char* scene_path, carom_world** world);
carom_status carom_world_clone(const carom_world* source, carom_world** world);
/* Null is allowed. So it is for every other destroy. */
void carom_world_destroy(carom_world* world);
/* From 1 to 256. It changes no result. */
carom_status carom_world_set_threads(carom_world* world, uint32_t threads);

carom_status carom_world_step(carom_world* world, uint64_t ticks);

/* Any command of a scene file, without its tick: {"disk": "cue", "mass": 4}. The common ones follow. */
carom_status carom_world_apply(carom_world* world, const char* command);
/* It takes the world's restitution and friction. `id` may be null. */
carom_status carom_world_add_disk(carom_world* world, carom_vec position, carom_fixed radius,
                                  carom_fixed mass, uint32_t* id);
carom_status carom_world_remove_disk(carom_world* world, uint32_t disk);
/* At rest. It brings a pocketed disk back. */
carom_status carom_world_place(carom_world* world, uint32_t disk, carom_vec position);
carom_status carom_world_set_velocity(carom_world* world, uint32_t disk, carom_vec velocity);
carom_status carom_world_add_impulse(carom_world* world, uint32_t disk, carom_vec impulse);
carom_status carom_world_set_force(carom_world* world, uint32_t disk, carom_vec force);
/* `tip` is in radii from the ball's centre, right and up as the player sees it. */
carom_status carom_world_strike(carom_world* world, uint32_t disk, carom_vec direction, carom_fixed speed,
                                carom_vec tip);
carom_status carom_world_drive_paddle(carom_world* world, uint32_t paddle, carom_vec velocity,
                                      carom_fixed spin);

uint64_t carom_world_tick(const carom_world* world);
uint32_t carom_world_tick_rate(const carom_world* world);
uint64_t carom_world_hash(const carom_world* world);
size_t carom_world_disk_count(const carom_world* world);
int carom_world_at_rest(const carom_world* world);
carom_status carom_world_find_disk(const carom_world* world, const char* name, uint32_t* id);
/* Also answers for a disk that is out of play. */
carom_status carom_world_disk(const carom_world* world, uint32_t id, carom_disk* disk);
/* The disks in play, by id. */
carom_status carom_world_disks(const carom_world* world, carom_disk* items, size_t capacity, size_t* count);
carom_status carom_world_poses(const carom_world* world, carom_pose* items, size_t capacity, size_t* count);
/* What the last tick did, in order of time. */
carom_status carom_world_events(const carom_world* world, carom_event* items, size_t capacity, size_t* count);
carom_status carom_world_totals(const carom_world* world, carom_totals* totals);
/* What `carom run --json` prints; and the settings, parts and disks as a scene file. */
carom_status carom_world_state_json(const carom_world* world, char* text, size_t capacity, size_t* count);
carom_status carom_world_scene_json(const carom_world* world, char* text, size_t capacity, size_t* count);
/* A ray or, with a radius, a swept disk. `ignore` is a disk's id or CAROM_NO_DISK. */
carom_status carom_world_cast(const carom_world* world, carom_vec start, carom_vec end, carom_fixed radius,
                              uint32_t layers, uint32_t ignore, carom_hit* hit);
carom_status carom_world_disks_in_circle(const carom_world* world, carom_vec centre, carom_fixed radius,
                                         uint32_t layers, uint32_t* items, size_t capacity, size_t* count);

/* A snapshot is portable bytes. Assigning from a clone is the quicker way to save and restore. */
carom_status carom_world_snapshot(const carom_world* world, uint8_t* items, size_t capacity, size_t* count);
carom_status carom_world_restore(carom_world* world, const uint8_t* snapshot, size_t size);
carom_status carom_world_assign(carom_world* world, const carom_world* source);

/* Records the ticks from here on. The file takes its name when the recording is finished. */
carom_status carom_world_record(carom_world* world, const char* replay_path);
carom_status carom_world_finish_recording(carom_world* world);

/* ---- Games ---- */

#define CAROM_INPUT_BYTES_MAX 63

/* Inputs come from the network, so a game must cope with any bytes. */
typedef struct carom_input {
  uint8_t size;
  uint8_t bytes[CAROM_INPUT_BYTES_MAX];
} carom_input;

typedef struct carom_seat_input {
  carom_input held;   /* Stays in force until it is changed, like a joystick. */
  carom_input action; /* Happens in this tick alone, like a shot. Its size is 0 for none. */
  uint32_t present;   /* Whether a player is connected. */
} carom_seat_input;

/* All that two machines must share, besides the game, to begin the same match. */
typedef struct carom_setup {
  const char* scene;   /* The text of a scene file. Its commands are not played. */
  const char* options; /* The game's own. May be null. */
  uint64_t seed;
  uint32_t seats;
} carom_setup;

/* A tick may be run more than once, and on many machines. So the callbacks must depend on nothing but their
 * arguments, and keep all that changes in `state`, which Carom saves, hashes and rolls back with the world.
 * Pointers given to a callback last until it returns. Only before_step is required. Carom copies this struct.
 */
typedef struct carom_game {
  const char* id;
  const char* build;  /* Change it with any change of behaviour. */
  size_t state_count; /* Numbers in `state`, at most 65,536. They start at zero. */
  void* user;

  void (*start)(void* user, int64_t* state, const carom_setup* setup, const carom_world* world);
  /* Commands given to this world are part of the tick. It cannot be stepped, restored or recorded. */
  void (*before_step)(void* user, int64_t* state, carom_world* world, const carom_seat_input* inputs,
                      uint32_t seats);
  void (*after_step)(void* user, int64_t* state, const carom_world* world);
  /* Null while the game goes on. Text ends the match; it must last until the next callback. */
  const char* (*result)(void* user, const int64_t* state);
  /* Non-zero if only a new input can change the game. The clock then stops while the world is at rest. */
  int (*waiting)(void* user, const int64_t* state);
} carom_game;

/* Within before_step: tells a seat's player that this tick's action was not allowed. */
carom_status carom_world_reject(carom_world* world, uint32_t seat, const char* reason);

/* A game and its world on one machine: for playing alone, and for tests. */
typedef struct carom_simulation carom_simulation;

carom_status carom_simulation_create(const carom_game* game, const carom_setup* setup,
                                     carom_simulation** simulation);
void carom_simulation_destroy(carom_simulation* simulation);
carom_status carom_simulation_step(carom_simulation* simulation, const carom_seat_input* inputs,
                                   uint32_t seats);
/* This and the other borrowed worlds follow their owner, and last as long as it does. */
const carom_world* carom_simulation_world(const carom_simulation* simulation);
/* The numbers of the game that drives a borrowed world. */
carom_status carom_world_game_state(const carom_world* world, int64_t* items, size_t capacity, size_t* count);

/* ---- Replays ---- */

typedef struct carom_replay carom_replay;

/* With a game, a replay of that game is driven from its inputs. `game` may be null. */
carom_status carom_replay_open(const char* path, const carom_game* game, carom_replay** replay);
void carom_replay_destroy(carom_replay* replay);
uint64_t carom_replay_first_tick(const carom_replay* replay);
uint64_t carom_replay_last_tick(const carom_replay* replay);
carom_status carom_replay_seek(carom_replay* replay, uint64_t tick);
carom_status carom_replay_step(carom_replay* replay);
const carom_world* carom_replay_world(const carom_replay* replay);
/* Checks the whole file, as `carom verify` does. */
carom_status carom_replay_verify(const carom_replay* replay);

/* ---- The lockstep client ---- */

typedef struct carom_client carom_client;

/* Start from carom_client_defaults(). Any pointer but `url` and `room` may be null. */
typedef struct carom_client_options {
  const char* url;
  const char* room;
  const char* token;
  const char* authorities_file; /* For TLS, instead of the system's. */
  const carom_game* game;       /* Without one, the match must play a game that ships with Carom. */
  const carom_setup* create; /* Creates the room, unless it is there already. Without `game`, for steering. */
  uint64_t ticks_max;        /* Where a match that this client creates ends; 0 for no limit. */
  int32_t seat;              /* -1 for any. */
  uint32_t spectate;
  uint32_t prediction_ticks_max; /* 0 is plain lockstep. */
  uint32_t input_delay_ticks_min;
} carom_client_options;

typedef enum carom_phase {
  CAROM_CONNECTING, /* At first, and while reconnecting. */
  CAROM_GATHERING,
  CAROM_PLAYING,
  CAROM_ENDED,
  CAROM_FAILED
} carom_phase;

typedef struct carom_client_status {
  uint32_t phase; /* A carom_phase. */
  int32_t seat;   /* -1 for none. */
  uint64_t round_trip_microseconds, jitter_microseconds, input_delay_ticks, rollbacks, desyncs;
  double loss;
  const char* text; /* The result, or why it failed. Valid until the next poll. */
} carom_client_status;

typedef enum carom_certainty { CAROM_PREDICTED, CAROM_CONFIRMED, CAROM_CANCELLED } carom_certainty;

/* A predicted event comes once more, as confirmed or as cancelled. */
typedef struct carom_client_event {
  carom_event event;
  uint64_t tick;
  uint32_t certainty;    /* A carom_certainty. */
  uint32_t first_report; /* Zero if it was predicted before. */
} carom_client_event;

typedef struct carom_receipt {
  uint64_t tick;
  const char* rejection; /* Null if the action was allowed. Valid until the next poll. */
  uint32_t action;       /* From carom_client_act(). */
} carom_receipt;

carom_client_options carom_client_defaults(void);
/* Returns at once. The connection is made, and made again if it drops, by polling. */
carom_status carom_client_create(const carom_client_options* options, carom_client** client);
/* The seat stays reserved for a while, unless carom_client_leave() came first. */
void carom_client_destroy(carom_client* client);
/* Call it every frame. It never blocks. `status` may be null. */
carom_status carom_client_poll(carom_client* client, carom_client_status* status);
carom_status carom_client_hold(carom_client* client, const uint8_t* input, size_t size);
/* The action happens exactly once. `action` may be null. */
carom_status carom_client_act(carom_client* client, const uint8_t* input, size_t size, uint32_t* action);
carom_status carom_client_leave(carom_client* client);

/* Both are null until the server has answered, and must be asked for again after each poll. */
const carom_world* carom_client_shown_world(const carom_client* client);
const carom_world* carom_client_confirmed_world(const carom_client* client);
/* The shown disks, between the last two ticks. */
carom_status carom_client_poses(const carom_client* client, carom_pose* items, size_t capacity,
                                size_t* count);
/* What the last poll brought. */
carom_status carom_client_events(const carom_client* client, carom_client_event* items, size_t capacity,
                                 size_t* count);
carom_status carom_client_receipts(const carom_client* client, carom_receipt* items, size_t capacity,
                                   size_t* count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
