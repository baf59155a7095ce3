// What the server relies on in a store, on a folder and on NATS alike.
#include <fstream>
#include <future>

#include "fixtures.hpp"
#include "store/catalog.hpp"
#include "store/frames.hpp"

namespace carom::test {
namespace {

using service::Store;
using Records = std::vector<std::string>;

// A log whose appends wait for their answer.
class WaitingLog {
 public:
  explicit WaitingLog(Store& store)
      : log_(
            store.open_log("match", [answer = answer_](const Result<>& stored) { answer->set_value(stored); })
                .value()) {}

  Result<> append(const std::string& record, bool checkpoint = false) {
    Bytes frames;
    service::append_frame(frames, {std::as_bytes(std::span(record)), checkpoint});
    *answer_ = {};
    std::future<Result<>> answer = answer_->get_future();
    return log_.writer->append(frames, checkpoint).value() ? Result<>{} : answer.get();
  }

  [[nodiscard]] std::uint64_t checkpoint() const { return log_.checkpoint; }

 private:
  std::shared_ptr<std::promise<Result<>>> answer_ = std::make_shared<std::promise<Result<>>>();
  service::OpenLog log_;
};

Records records_from(Store& store, std::uint64_t position) {
  Records records;
  const auto keep = [&](auto record) { return records.emplace_back(service::text_of(record)), Result<>{}; };
  for (;;) {
    const service::LogPiece piece = service::visit_log(store, "match", position, 16, keep).value();
    if (piece.frames.empty()) return records;
    position = piece.next;
  }
}

void expect_values_and_files(Store& store) {
  EXPECT_EQ(store.get("rooms/a").value(), "");
  EXPECT_TRUE(store.replace("rooms/a", "", "one").value());
  EXPECT_FALSE(store.replace("rooms/a", "", "two").value());
  EXPECT_TRUE(store.replace("rooms/a", "one", "two").value());
  store.put("rooms/deep/b", "three").value();
  EXPECT_TRUE(store.replace("rooms/a", "two", "").value());
  EXPECT_EQ(store.list("rooms").value(), Records{"b"});

  const std::string content = std::string(1'300'000, 'x') + "end";
  store.put_file("replays/a.carom", [&](const Sink& sink) { return sink(std::as_bytes(std::span(content))); })
      .value();
  EXPECT_FALSE(store.put_file("replays/b.carom", [](const Sink&) { return Error{"failed half way"}; }));
  EXPECT_EQ(store.list("replays").value(), Records{"a.carom"});
  std::string read = "x";
  while (!store.read_file("replays/a.carom", read.size())->empty())
    read += store.read_file("replays/a.carom", read.size()).value();
  EXPECT_TRUE(read == content);
  EXPECT_GT(store.stored_bytes().value(), content.size());
  store.erase_file("replays/a.carom").value();
  EXPECT_FALSE(store.read_file("replays/a.carom", 0));
  EXPECT_LT(store.stored_bytes().value(), 1000);
}

void expect_log(Store& store) {
  const std::string large(1'200'000, 'c');
  {
    WaitingLog log(store);
    for (const std::string record : {"opening", "tick"}) log.append(record).value();
    log.append(large, true).value();
    log.append("later").value();
  }
  WaitingLog resumed(store);
  resumed.append("resumed").value();
  EXPECT_TRUE(records_from(store, 0) == (Records{"opening", "tick", large, "later", "resumed"}));
  EXPECT_TRUE(records_from(store, resumed.checkpoint()) == (Records{large, "later", "resumed"}));
  store.erase_log("match").value();
  EXPECT_FALSE(store.read_log("match", 0, 1)->exists);
}

TEST(DiskStore, KeepsValuesFilesAndLogsForOneServer) {
  const ScratchFolder folder;
  const auto store = service::open_disk_store(folder / "data").value();
  expect_values_and_files(*store);
  expect_log(*store);
  EXPECT_THAT(failure_of(service::open_disk_store(folder / "data")), HasSubstr("in use"));
  store->put("format", "2\n").value();
  EXPECT_THAT(failure_of(service::Catalog(*store).check_format()), HasSubstr("format \"2\""));
}

TEST(DiskStore, ALogCutAtAnyByteGoesOnFromItsLastWholeRecord) {
  const ScratchFolder folder;
  const auto store = service::open_disk_store(folder / "data").value();
  const std::string path = folder / "data/logs/match";
  WaitingLog(*store).append("first").value();
  const std::size_t first_size = std::filesystem::file_size(path);
  WaitingLog(*store).append("second").value();
  const std::string whole = read_file(path, 100).value();

  for (std::size_t size = first_size; size < whole.size(); ++size) {
    std::ofstream(path) << whole.substr(0, size);
    WaitingLog(*store).append("again").value();
    EXPECT_EQ(records_from(*store, 0), (Records{"first", "again"})) << size;
  }
  EXPECT_FALSE(std::filesystem::exists(path + ".damaged"));

  const std::string damaged = std::string(whole).replace(first_size - 1, 1, "?");
  std::ofstream(path) << damaged;
  EXPECT_EQ(WaitingLog(*store).checkpoint(), 0);
  EXPECT_EQ(read_file(path + ".damaged", 100).value(), damaged);
}

TEST(NatsStore, KeepsValuesFilesAndLogsAndFencesAnEarlierWriter) {
  const ScratchFolder folder;
  const NatsProcess nats(folder, "alone", free_port());
  const auto store = service::open_nats_store({{nats.url}}).value();
  expect_values_and_files(*store);
  expect_log(*store);

  WaitingLog old_owner(*store);
  old_owner.append("old").value();
  WaitingLog new_owner(*store);
  EXPECT_THAT(failure_of(old_owner.append("fork")), HasSubstr("taken the match over"));
  new_owner.append("new").value();
  EXPECT_EQ(records_from(*store, 0), (Records{"old", "new"}));
  store->erase_log("match").value();
  EXPECT_FALSE(new_owner.append("after the end"));

  store->renew_lease("a", "ws://127.0.0.1:1").value();
  EXPECT_EQ(store->nodes().value(), (service::Nodes{{"a", "ws://127.0.0.1:1"}}));
  store->renew_lease("a", {}).value();
  EXPECT_EQ(store->nodes()->size(), 0);
}

}  // namespace
}  // namespace carom::test
