// A parsed JSON text that keeps each number's own digits, each key's order and each value's place.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "carom/result.hpp"

namespace carom {

class JsonDocument {
 public:
  enum class Kind : std::uint8_t { null, no, yes, number, string, array, object };
  // Values and keys are numbered in the order of the text, from the root at 0.
  using Node = std::uint32_t;
  static constexpr Node root = 0;

  // The text must outlive the document, and be at most 2^30 bytes long.
  static Result<JsonDocument> parse(std::string_view text, std::string_view origin);

  [[nodiscard]] Kind kind(Node node) const { return static_cast<Kind>(tokens_[node].kind); }
  // Of a number, a string or a key.
  [[nodiscard]] std::string_view text(Node node) const;

  // Calls visit(item) for each item of an array, or visit(key) for each key of an object. A key's value
  // is key + 1.
  void for_each(Node parent, auto&& visit) const {
    const Node skip = kind(parent) == Kind::object ? 1 : 0;
    for (Node child = parent + 1, end = after(parent); child < end; child = after(child + skip)) visit(child);
  }
  [[nodiscard]] std::size_t size(Node parent) const;
  // Absent also if `object` is not one.
  [[nodiscard]] std::optional<Node> member(Node object, std::string_view key) const;
  // Follows a path such as "disks[3].radius" as far as it exists.
  [[nodiscard]] Node follow(Node from, std::string_view path) const;

  // Its place is "origin:line:column: path".
  [[nodiscard]] Error error_at(Node node, std::string message) const;

 private:
  struct Token {
    std::uint32_t start : 31;
    std::uint32_t escaped : 1;  // Whether `start` is in unescaped_ instead of the text.
    std::uint32_t extent : 29;  // The text's length or, for an array or object, the node after it.
    std::uint32_t kind : 3;
  };
  class Builder;

  [[nodiscard]] Node after(Node node) const {
    return kind(node) >= Kind::array ? tokens_[node].extent : node + 1;
  }
  [[nodiscard]] std::string path_to(Node node) const;
  [[nodiscard]] std::string place_of(std::size_t offset) const;

  std::string_view text_;
  std::string origin_;
  std::deque<Token> tokens_;
  std::string unescaped_;
};

}  // namespace carom
