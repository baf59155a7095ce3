// Python's dicts and lists become JSON, so that the scene reader's keys, names and messages serve here too.
#pragma once

#include "carom/json.hpp"
#include "numbers.hpp"

namespace carom::python {

inline Result<> write_document(JsonWriter& json, py::handle value, int depth = 0) {
  const auto nested = [&](py::handle item, const auto& step) -> Result<> {
    const Result<> written = write_document(json, item, depth + 1);
    return written ? written : Error{written.error().message, step() + written.error().place};
  };
  if (depth > 16) return Error{"is nested too deeply"};
  if (std::string_view{Py_TYPE(value.ptr())->tp_name}.starts_with("numpy.")) {
    return write_document(json, value.attr("tolist")(), depth + 1);
  }
  if (PyBool_Check(value.ptr())) {
    json.value(value.ptr() == Py_True);
  } else if (PyUnicode_Check(value.ptr())) {
    json.value(value.cast<std::string_view>());
  } else if (PyDict_Check(value.ptr())) {
    json.begin_object();
    for (const auto& item : py::reinterpret_borrow<py::dict>(value)) {
      if (item.second.is_none()) continue;
      const std::string key = py::str(item.first);
      json.key(key);
      CAROM_TRY(nested(item.second, [&] { return (depth > 0 ? "." : "") + key; }));
    }
    json.end_object();
  } else if (PySequence_Check(value.ptr()) != 0) {
    json.begin_array();
    std::size_t index = 0;
    for (const py::handle item : value) {
      CAROM_TRY(nested(item, [&] { return "[" + std::to_string(index) + "]"; }));
      ++index;
    }
    json.end_array();
  } else if (PyIndex_Check(value.ptr())) {
    json.raw(
        std::string{py::str(py::int_(py::reinterpret_borrow<py::object>(value)))});  // A tag has 64 bits.
  } else {
    const Result<Fixed> number = to_fixed(value);
    CAROM_TRY(number);
    json.value(*number);
  }
  return {};
}

// Reads a dict with `parse`. An error loses the line and column, which are of text that the user never saw.
template <class Parse>
auto read_document(const py::dict& document, const Parse& parse) {
  JsonWriter json;
  checked(write_document(json, document));
  auto parsed = parse(json.text());
  if (parsed) return std::move(parsed).value();
  const std::string& place = parsed.error().place;
  const std::size_t path = place.find(": ");
  throw Refusal{{parsed.error().message, path == std::string::npos ? "" : place.substr(path + 2)}};
}

}  // namespace carom::python
