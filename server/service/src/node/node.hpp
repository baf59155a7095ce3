// What all the parts of one server process share.
#pragma once

#include <atomic>

#include "carom/service/server.hpp"
#include "digest.hpp"
#include "node/agenda.hpp"
#include "node/directory.hpp"
#include "node/telemetry.hpp"
#include "node/threads.hpp"
#include "store/catalog.hpp"

namespace carom::service {

struct Node {
  Node(ServerOptions settings, Level log_level, std::unique_ptr<Store> opened)
      : options(std::move(settings)), telemetry(log_level), store(std::move(opened)), catalog(*store) {}

  const ServerOptions options;
  const std::string id = random_hex(8);  // New with each start.
  std::atomic<bool> draining = false;    // It takes on no more matches.
  std::atomic<bool> stopping = false;    // Nor any more work.
  std::atomic<bool> backend_failing = false;
  Telemetry telemetry;
  Agenda agenda;
  Directory directory;
  std::unique_ptr<Store> store;
  Catalog catalog;

  // Each kind of work has its own threads, so that a slow one holds up no other.
  Workers heavy_rooms{64 * options.threads, 5};  // So many that a stuck room leaves no other in the queue.
  Workers deliveries{4};
  Workers replays{2 * options.threads, 5};
  Workers upkeep{8};
  Workers requests{8};
};

}  // namespace carom::service
