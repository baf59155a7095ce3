#include <csignal>
#include <sstream>

#include "carom/service/loop.hpp"
#include "carom/service/server.hpp"
#include "carom/service/token.hpp"
#include "shared.hpp"

namespace carom::cli {
namespace {

struct ServeOptions {
  ServerOptions server;
  std::optional<std::filesystem::path> secret_file;
  std::string nats;
  bool no_datagrams = false;
  std::uint32_t absence_seconds_max = 120;
};

// Each setting is also a variable: --rooms-max is CAROM_ROOMS_MAX.
template <class T>
Option& add_setting(Command& command, const std::string& name, T& target, std::string help) {
  std::string variable = "CAROM_";
  for (const char letter : name) variable += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  return command.option("--" + name, target, std::move(help)).env(variable);
}

void add_limits(Command& command, ServeOptions& options) {
  ServerLimits& limits = options.server.limits;
  add_setting(command, "connections-max", limits.connections_max, "Open connections");
  add_setting(command, "connections-per-address-max", limits.connections_per_address_max,
              "The same from one address");
  add_setting(command, "rooms-max", limits.rooms_max, "Unfinished matches");
  add_setting(command, "spectators-max", limits.match.spectators_max, "Spectators in one room");
  add_setting(command, "downloads-max", limits.downloads_max, "Replays being streamed");
  add_setting(command, "handshake-seconds-max", limits.handshake_seconds_max, "Time to send a request");
  add_setting(command, "scene-bytes-max", limits.scene_bytes_max, "Size of a room's description");
  add_setting(command, "message-bytes-max", limits.match.state_bytes_max, "Size of a client's message");
  add_setting(command, "messages-per-second-max", limits.match.messages_per_second_max,
              "From one client, on top of two a tick");
  add_setting(command, "send-queue-bytes-max", limits.send_queue_bytes_max, "Unsent to one client");
  add_setting(command, "disks-max", limits.match.disks_max, "Disks in one room");
  add_setting(command, "room-cpu-percent-max", limits.room_cpu_percent_max, "One room's share of a core");
  add_setting(command, "absence-seconds-max", options.absence_seconds_max,
              "Time that a match may be without players");
  add_setting(command, "match-bytes-max", limits.match_bytes_max, "Size of one match's log");
  add_setting(command, "stored-bytes-max", limits.stored_bytes_max, "Size of the store; 0 for no limit");
}

Result<ServerOptions> resolve_server(const ServeOptions& options) {
  ServerOptions server = options.server;
  const Result<std::string> secret = read_secret(options.secret_file, "CAROM_SECRET");
  CAROM_TRY(secret);
  server.secret = *secret;
  server.datagrams = !options.no_datagrams;
  server.limits.match.absence_max = std::chrono::seconds(options.absence_seconds_max);
  if (options.nats.contains('@') && options.nats != read_secret({}, "CAROM_NATS").value()) {
    return Error{"a NATS URL with a password must be given as CAROM_NATS, where other users cannot read it"};
  }
  std::istringstream urls(options.nats);
  for (std::string url; std::getline(urls, url, ',');) server.nats.urls.push_back(url);

  // Connections must not take the descriptors that the matches' logs need.
  const std::uint64_t files = raise_open_file_limit();
  const std::uint64_t kept = std::min<std::uint64_t>(server.limits.rooms_max + 256, files / 2);
  server.limits.connections_max = std::min<std::uint64_t>(server.limits.connections_max, files - kept);
  return server;
}

Outcome serve(const ServeOptions& options) {
  Result<ServerOptions> settings = resolve_server(options);
  CAROM_TRY(settings);
  std::signal(SIGPIPE, SIG_IGN);  // Whoever read the URL or the log may have gone.
  net::Loop signals;
  signals.on_termination([&signals] { signals.stop(); });
  const Result<Server> server = Server::start(std::move(*settings));
  CAROM_TRY(server);
  print(server->url());
  signals.run();
  return Exit::ok;
}

struct TokenOptions {
  Claims claims;
  std::string role = "play";
  std::uint32_t seconds = 3600;
  std::optional<std::filesystem::path> secret_file;
  bool json = false;
};

Outcome print_token(TokenOptions options) {
  const Result<std::string> secret = read_secret(options.secret_file, "CAROM_SECRET");
  CAROM_TRY(secret);
  if (secret->empty()) return Error{"give the signing secret with --secret-file or CAROM_SECRET"};
  const Result<Role> role = parse_role(options.role);
  if (!role) return role.error().within("--role");
  options.claims.role = *role;
  options.claims.expires = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
                           std::chrono::seconds(options.seconds);
  const Result<std::string> token = mint_token(options.claims, *secret);
  CAROM_TRY(token);
  JsonWriter json;
  json.begin_object()
      .field("token", *token)
      .field("expires", options.claims.expires.time_since_epoch().count());
  print(options.json ? json.end_object().text() : *token);
  return Exit::ok;
}

}  // namespace

void add_serve(Program& program, const std::vector<GameType>& games) {
  Command& command = program.add("serve", "Host lockstep matches and their replays",
                                 "serve --listen 127.0.0.1:7420 --data carom-data");
  auto& options = command.make<ServeOptions>();
  ServerOptions& server = options.server;
  server.games = games;
  command.allow_config_file();
  add_setting(command, "listen", server.listen, "For TCP and UDP; port 0 picks one").shown_as("HOST:PORT");
  add_setting(command, "data", server.data, "The folder for matches and replays");
  add_setting(command, "threads", server.threads, "Threads for rooms; 0 for one per core");
  add_setting(command, "no-datagrams", options.no_datagrams, "Play over WebSocket alone");
  add_setting(command, "secret-file", options.secret_file,
              "A file with the secret that signs tokens; or set CAROM_SECRET");
  add_setting(command, "tls-cert", server.certificate_file, "The certificate chain, in PEM").shown_as("PATH");
  add_setting(command, "tls-key", server.key_file, "Its key, in PEM").shown_as("PATH");
  add_setting(command, "behind-proxy", server.behind_proxy, "A proxy in front does the TLS");
  add_setting(command, "origin", server.origins, "A web origin whose pages may connect; may be repeated");
  add_setting(command, "result-url", server.result_url, "POST each finished match to this").shown_as("URL");
  add_setting(command, "retention-days", server.retention_days,
              "Erase finished matches after this long; 0 keeps them");
  add_setting(command, "drain-seconds", server.drain_seconds, "How long matches may go on after SIGTERM");
  add_setting(command, "log-level", server.log_level, "info, warning, error or off");
  add_setting(command, "nats", options.nats, "Join a cluster through these NATS servers, with commas between")
      .shown_as("URL");
  add_setting(command, "nats-name", server.nats.name, "The cluster's name");
  add_setting(command, "nats-replicas", server.nats.replicas, "Copies that NATS keeps");
  add_setting(command, "nats-credentials", server.nats.credentials_file, "A NATS credentials file")
      .shown_as("PATH");
  add_setting(command, "nats-ca", server.nats.authorities_file,
              "Reach NATS by TLS, trusting these certificates")
      .shown_as("PATH");
  add_setting(command, "public-url", server.public_url, "How clients reach this very node").shown_as("URL");
  add_limits(command, options);
  command.on_run([&] { return serve(options); });
}

void add_token(Program& program) {
  Command& command = program.add("token", "Sign a token that lets its bearer into a room",
                                 "token --secret-file secret --room table-1 --seat 0 --player ada");
  auto& options = command.make<TokenOptions>();
  command.option("--room", options.claims.room, "The room, or * for all").required();
  command.option("--role", options.role, "watch, play or create; each includes those before it");
  command.option("--seat", options.claims.seat, "The only seat that it may take, from 0");
  command.option("--player", options.claims.player, "The player's name in the history");
  command.option("--match", options.claims.match, "Cover only this match of the room");
  command.option("--seconds", options.seconds, "How long it is valid");
  command.option("--secret-file", options.secret_file, "A file with the signing secret; or set CAROM_SECRET");
  command.json_flag(options.json);
  command.on_run([&] { return print_token(options); });
}

}  // namespace carom::cli
