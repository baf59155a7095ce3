#include "scene/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <charconv>
#include <vector>

#include "carom/text.hpp"

namespace carom {

// Boost.JSON's handler. It stops the parser on reaching `node_limit`, which is how a node's place is found.
class JsonDocument::Builder {
 public:
  static constexpr std::size_t tokens_max = std::size_t{1} << 27;
  static constexpr std::size_t max_object_size = tokens_max;
  static constexpr std::size_t max_array_size = tokens_max;
  static constexpr std::size_t max_key_size = 1 << 20;
  static constexpr std::size_t max_string_size = 1 << 20;
  using Code = boost::system::error_code;

  Builder(JsonDocument& document, std::size_t node_limit) : document_(document), node_limit_(node_limit) {}

  // Fills the document. Returns the offset at which the parser stopped.
  static std::size_t run(JsonDocument& document, std::size_t node_limit, Code& code) {
    boost::json::parse_options options;
    options.allow_comments = options.allow_trailing_commas = true;
    boost::json::basic_parser<Builder> parser{options, document, node_limit};
    const std::size_t used = parser.write_some(false, document.text_.data(), document.text_.size(), code);
    // Boost 1.81 loses its place when a comment before a value is at fault.
    if (used > document.text_.size()) {
      return std::min(document.text_.find('/', parser.handler().seen_), document.text_.size());
    }
    if (!code && used < document.text_.size()) code = boost::json::error::extra_data;
    return used;
  }

  bool on_object_begin(Code& code) { return open(Kind::object, code); }
  bool on_array_begin(Code& code) { return open(Kind::array, code); }
  bool on_object_end(std::size_t, Code&) { return close(); }
  bool on_array_end(std::size_t, Code&) { return close(); }
  bool on_key_part(std::string_view text, std::size_t, Code&) { return keep(text); }
  bool on_string_part(std::string_view text, std::size_t, Code&) { return keep(text); }
  bool on_number_part(std::string_view text, Code&) { return keep(text); }
  bool on_key(std::string_view text, std::size_t, Code& code) { return add(Kind::string, text, code); }
  bool on_string(std::string_view text, std::size_t, Code& code) { return add(Kind::string, text, code); }
  bool on_int64(std::int64_t, std::string_view text, Code& code) { return add(Kind::number, text, code); }
  bool on_uint64(std::uint64_t, std::string_view text, Code& code) { return add(Kind::number, text, code); }
  bool on_double(double, std::string_view text, Code& code) { return add(Kind::number, text, code); }
  bool on_bool(bool truth, Code& code) { return add(truth ? Kind::yes : Kind::no, {}, code); }
  bool on_null(Code& code) { return add(Kind::null, {}, code); }
  static bool on_comment_part(std::string_view, Code&) { return true; }
  bool on_comment(std::string_view text, Code&) { return see(text), true; }
  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }

 private:
  bool keep(std::string_view part) { return document_.unescaped_ += part, true; }

  // False if this is not a piece of the document's own text.
  bool see(std::string_view piece) {
    const std::string_view whole = document_.text_;
    if (std::less{}(piece.data(), whole.data()) ||
        std::greater{}(piece.data(), whole.data() + whole.size())) {
      return false;
    }
    seen_ = piece.data() - whole.data() + piece.size();
    return true;
  }

  bool add(Kind kind, std::string_view text, Code& code) {
    if (document_.tokens_.size() == node_limit_ || text.size() > max_string_size) {
      code = boost::json::error::array_too_large;
      return false;
    }
    const bool escaped = !see(text) || kept_ < document_.unescaped_.size();
    if (escaped) keep(text);
    const std::size_t start = escaped ? kept_ : seen_ - text.size();
    const std::size_t size = escaped ? document_.unescaped_.size() - kept_ : text.size();
    kept_ = document_.unescaped_.size();
    document_.tokens_.push_back({static_cast<Node>(start) & 0x7FFF'FFFFU, escaped,
                                 static_cast<Node>(size) & extent_mask, static_cast<Node>(kind) & 7U});
    return true;
  }

  bool open(Kind kind, Code& code) {
    open_.push_back(document_.tokens_.size());
    return add(kind, {}, code);
  }

  bool close() {
    document_.tokens_[open_.back()].extent = static_cast<Node>(document_.tokens_.size()) & extent_mask;
    open_.pop_back();
    return true;
  }

  static constexpr Node extent_mask = 0x1FFF'FFFF;

  JsonDocument& document_;
  std::size_t node_limit_;
  std::size_t seen_ = 0;  // Where the last token or comment ended.
  std::size_t kept_ = 0;  // Bytes of unescaped_ that belong to finished tokens.
  std::vector<std::size_t> open_;
};

namespace {

std::string describe_syntax_error(const boost::system::error_code& code, std::string_view rest) {
  using boost::json::error;
  if (code == error::incomplete) return "the text ends early; a bracket, a quote or a comment is not closed";
  if (code == error::array_too_large) return "the text holds more than any scene may";
  if (code == error::extra_data) return "text follows the closing bracket";
  if (code != error::syntax || rest.empty()) return code.message();
  if (rest.front() == '\n' || rest.front() == '\r') return "syntax error at the end of the line";
  if ((rest.front() & 0x80) != 0) {
    return "syntax error: a typographic quote, dash or space, or text that is not UTF-8";
  }
  const auto plain_end = std::ranges::find_if(rest, [](char letter) { return letter < ' ' || letter > '~'; });
  const std::string_view excerpt = rest.substr(0, std::min<std::size_t>(plain_end - rest.begin(), 24));
  if (excerpt.empty()) return "syntax error: a control character";
  return fmt::format("syntax error at `{}`", excerpt);
}

}  // namespace

Result<JsonDocument> JsonDocument::parse(std::string_view text, std::string_view origin) {
  JsonDocument document;
  document.origin_ = origin;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') < 2) {
    return Error{"is UTF-16 or UTF-32 text; save it as UTF-8", document.origin_};
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return Error{"is empty", document.origin_};
  document.text_ = text;

  Builder::Code code;
  const std::size_t offset = Builder::run(document, Builder::tokens_max, code);
  if (code) return Error{describe_syntax_error(code, text.substr(offset)), document.place_of(offset)};
  return document;
}

std::string_view JsonDocument::text(Node node) const {
  const Token token = tokens_[node];
  return {(token.escaped != 0 ? unescaped_.data() : text_.data()) + token.start, token.extent};
}

std::size_t JsonDocument::size(Node parent) const {
  std::size_t count = 0;
  for_each(parent, [&](Node) { ++count; });
  return count;
}

std::optional<JsonDocument::Node> JsonDocument::member(Node object, std::string_view key) const {
  std::optional<Node> found;
  if (kind(object) != Kind::object) return found;
  for_each(object, [&](Node candidate) {
    if (!found && text(candidate) == key) found = candidate + 1;
  });
  return found;
}

JsonDocument::Node JsonDocument::follow(Node from, std::string_view path) const {
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
    path.remove_prefix(step.size());
    std::optional<Node> next = member(from, step.substr(step.starts_with('.') ? 1 : 0));
    if (step.starts_with('[') && kind(from) == Kind::array) {
      std::size_t index = 0;
      std::from_chars(step.data() + 1, step.data() + step.size(), index);
      for_each(from, [&](Node item) {
        if (index-- == 0) next = item;
      });
    }
    if (!next) break;
    from = *next;
  }
  return from;
}

// The path of a key is its object's.
std::string JsonDocument::path_to(Node node) const {
  std::string path;
  for (Node parent = root; parent != node;) {
    Node holder = parent;
    std::size_t count = 0;
    for_each(parent, [&](Node child) {
      if (child <= node) holder = child, ++count;
    });
    if (kind(parent) == Kind::array) {
      path += fmt::format("[{}]", count - 1);
      parent = holder;
    } else {
      if (holder == node) break;
      path += fmt::format("{}{}", path.empty() ? "" : ".", text(holder));
      parent = holder + 1;
    }
  }
  return path;
}

// Columns count characters, not bytes.
std::string JsonDocument::place_of(std::size_t offset) const {
  const std::string_view before = text_.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return fmt::format("{}:{}:{}", origin_, std::ranges::count(before, '\n') + 1,
                     std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; }) + 1);
}

Error JsonDocument::error_at(Node node, std::string message) const {
  std::size_t offset = tokens_[node].start - (kind(node) == Kind::string ? 1 : 0);
  if (tokens_[node].escaped != 0) {
    JsonDocument again;
    again.text_ = text_;
    Builder::Code stopped;
    offset = Builder::run(again, node, stopped);
  }
  const std::string path = path_to(node);
  return {std::move(message), place_of(offset) + (path.empty() ? "" : ": " + path)};
}

}  // namespace carom
