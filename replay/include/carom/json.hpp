// JSON output in which every number is exact, and the forms that all of Carom's tools print.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"

namespace carom {

// json.begin_object().field("tick", 3).key("disks").begin_array() ... Commas are put in for the caller.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);
  JsonWriter& field(std::string_view name, const auto& content) { return key(name).value(content); }

  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view{text}); }
  JsonWriter& value(bool truth) { return raw(truth ? "true" : "false"); }
  JsonWriter& value(std::integral auto number) { return raw(std::to_string(number)); }
  JsonWriter& value(double number);  // Null unless finite.
  JsonWriter& value(Fixed number) { return raw(to_string(number)); }
  JsonWriter& value(const Total& number) { return raw(to_string(number)); }
  JsonWriter& value(PartKind kind) { return value(to_string(kind)); }
  JsonWriter& value(Part part);
  template <class Number>
  JsonWriter& value(const Vector<Number>& vector) {
    return begin_array().value(vector.x).value(vector.y).end_array();
  }
  template <class T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : raw("null");
  }
  template <class T>
  JsonWriter& value(const std::vector<T>& items) {
    begin_array();
    for (const T& item : items) value(item);
    return end_array();
  }
  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  // Puts what comes next, a closing bracket included, on a line of its own.
  JsonWriter& new_line();

  [[nodiscard]] const std::string& text() const { return text_; }
  // Hands over the text so far. Writing may go on, so a long document need not be held whole.
  std::string take();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();
  void break_line();

  std::string text_;
  std::size_t depth_ = 0;
  bool after_value_ = false;
  bool wants_line_ = false;
};

// Sixteen hex digits.
std::string hash_text(std::uint64_t hash);

// These write fields into an object that the caller has opened, so that the caller can add more.
// The state: tick, hash, disks, momentum, energy, impacts and worst_overlap.
void write_state(JsonWriter& json, const World& world, const DiskNames& names = {});
void write_disk(JsonWriter& json, const World& world, const DiskState& disk, const DiskNames& names = {});
void write_event(JsonWriter& json, const Event& event);
// As in a scene file, without "tick".
void write_command(JsonWriter& json, const Command& command, const DiskNames& names = {});

// The state as one whole object.
std::string state_json(const World& world, const DiskNames& names = {});

}  // namespace carom
