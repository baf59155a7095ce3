// The impact laws as functions from one row of numbers to another. law.py gives them their real signatures.
#include "carom/exact.hpp"
#include "numbers.hpp"

namespace carom::python {
namespace {

template <class Number>
using Row = std::array<Number, 9>;  // Long enough for any law's inputs or answers.

template <class Number>
struct Law {
  std::span<const char* const> inputs;
  std::size_t answers;
  Result<Row<Number>> (*apply)(const Row<Number>& row, bool flip_y);
};

template <class Number>
Result<Row<Number>> collide_row(const Row<Number>& in, bool flip_y) {
  using exact::velocities_after, carom::velocities_after;
  const auto after = velocities_after(BasicCollision<Number>{
      {{in[0], in[1]}, in[6]}, {{in[2], in[3]}, in[7]}, {in[4], in[5]}, in[8], flip_y});
  CAROM_TRY(after);
  return Row<Number>{after->a.x, after->a.y, after->b.x, after->b.y};
}

template <class Number>
Result<Row<Number>> line_row(const Row<Number>& in, bool /*flip_y*/) {
  using exact::collide_on_line, carom::collide_on_line;
  const auto after = collide_on_line(BasicLineCollision<Number>{in[0], in[2], in[1], in[3], in[4]});
  CAROM_TRY(after);
  return Row<Number>{after->a, after->b};
}

template <class Number>
Result<Row<Number>> reflect_row(const Row<Number>& in, bool flip_y) {
  using exact::reflect, carom::reflect;
  const auto after = reflect(BasicReflection<Number>{{in[0], in[1]}, {in[2], in[3]}, in[4], flip_y});
  CAROM_TRY(after);
  return Row<Number>{after->x, after->y};
}

Result<Row<Fixed>> angle_row(const Row<Fixed>& in, bool flip_y) {
  const auto after = collide_at_angle({{in[0], in[1]}, in[5], {in[2], in[3]}, in[6], in[4], in[7], flip_y});
  CAROM_TRY(after);
  return Row<Fixed>{after->a.speed, after->a.heading, after->b.speed, after->b.heading};
}

template <class Number>
Law<Number> find_law(std::string_view name) {
  static constexpr std::array plane{"velocity_a", "velocity_a", "velocity_b", "velocity_b", "normal",
                                    "normal",     "mass_a",     "mass_b",     "restitution"};
  static constexpr std::array line{"velocity_a", "velocity_b", "mass_a", "mass_b", "restitution"};
  static constexpr std::array wall{"velocity", "velocity", "normal", "normal", "restitution"};
  static constexpr std::array angle{"course_a",      "course_a", "course_b", "course_b",
                                    "contact_angle", "mass_a",   "mass_b",   "restitution"};
  if (name == "collide") return {plane, 4, collide_row<Number>};
  if (name == "collide_on_line") return {line, 2, line_row<Number>};
  if (name == "reflect") return {wall, 2, reflect_row<Number>};
  if constexpr (std::is_same_v<Number, Fixed>) {
    if (name == "collide_at_angle") return {angle, 4, angle_row};
  }
  throw py::key_error(std::string{name});
}

// `read(column)` gives each input.
template <class Number>
Result<Row<Number>> apply_law(const Law<Number>& law, bool flip_y, const auto& read) {
  Row<Number> row;
  for (std::size_t column = 0; column < law.inputs.size(); ++column) {
    const Result<Number> number = read(column);
    if (!number) return number.error().within(law.inputs[column]);
    row[column] = *number;
  }
  return law.apply(row, flip_y);
}

py::tuple apply_once(std::string_view name, const py::list& numbers, bool flip_y) {
  const Law law = find_law<Fixed>(name);
  const Row<Fixed> after =
      checked(apply_law(law, flip_y, [&](std::size_t column) { return to_fixed(numbers[column]); }));
  py::tuple answers{law.answers};
  for (std::size_t column = 0; column < law.answers; ++column) answers[column] = after[column].to_double();
  return answers;
}

// Floats follow the usual rule, so that 0.1 is a tenth. Other numbers are taken as they are.
py::tuple apply_exactly(std::string_view name, const py::list& numbers, bool flip_y) {
  const py::object fraction = py::module_::import("fractions").attr("Fraction");
  const py::object rational = py::module_::import("numbers").attr("Rational");
  const Law law = find_law<exact::Rational>(name);
  const auto read = [&](std::size_t column) -> Result<exact::Rational> {
    const py::object number = numbers[column];
    if (py::isinstance(number, rational)) return exact::Rational{std::string{py::str(fraction(number))}};
    const Result<Fixed> rounded = to_fixed(number);
    CAROM_TRY(rounded);
    return exact::from_fixed(*rounded);
  };
  const Row<exact::Rational> after = checked(apply_law(law, flip_y, read));
  py::tuple answers{law.answers};
  for (std::size_t column = 0; column < law.answers; ++column)
    answers[column] = fraction(after[column].str());
  return answers;
}

void apply_in_bulk(std::string_view name, const py::buffer& rows, bool flip_y, const py::buffer& answers) {
  const Law law = find_law<Fixed>(name);
  const Items<const double> in{rows};
  const Items<double> out{answers};
  const std::size_t width = law.inputs.size();
  const std::size_t count = std::min(in.span().size() / width, out.span().size() / law.answers);
  const py::gil_scoped_release release;
  for (std::size_t row = 0; row < count; ++row) {
    const Result<Row<Fixed>> after = apply_law(
        law, flip_y, [&](std::size_t column) { return Fixed::from_double(in.span()[row * width + column]); });
    if (!after) throw Refusal{{after.error().text(), "row " + std::to_string(row)}};
    for (std::size_t column = 0; column < law.answers; ++column) {
      out.span()[row * law.answers + column] = (*after)[column].to_double();
    }
  }
}

}  // namespace

void bind_laws(py::module_& module) {
  module.def("apply_once", apply_once)
      .def("apply_exactly", apply_exactly)
      .def("apply_in_bulk", apply_in_bulk);
}

}  // namespace carom::python
