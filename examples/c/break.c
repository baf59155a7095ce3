// Breaks a rack, reports each ball that drops, and records a replay: break scenes/pool.json break.carom
#include <carom.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(carom_status status) {
  if (status == CAROM_OK) return;
  fprintf(stderr, "%s\n", carom_last_error());
  exit(1);  // NOLINT(concurrency-mt-unsafe)
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  carom_world* world;
  uint32_t cue;
  check(carom_world_load(argv[1], &world));
  check(carom_world_find_disk(world, "cue", &cue));
  check(carom_world_record(world, argv[2]));

  const carom_vec direction = {CAROM_ONE, carom_from_double(0.01)};
  constexpr carom_vec centre = {};
  check(carom_world_strike(world, cue, direction, 8 * CAROM_ONE, centre));
  while (!carom_world_at_rest(world)) {
    constexpr size_t events_max = 1024;
    carom_event events[events_max];
    size_t count;
    check(carom_world_step(world, 1));
    check(carom_world_events(world, events, events_max, &count));
    for (size_t i = 0; i < count; ++i) {
      if (events[i].kind == CAROM_EVENT_POCKET) printf("ball %" PRIu32 " drops\n", events[i].disk);
    }
  }

  check(carom_world_finish_recording(world));
  printf("tick %" PRIu64 ", hash %016" PRIx64 "\n", carom_world_tick(world), carom_world_hash(world));
  carom_world_destroy(world);
  return 0;
}
