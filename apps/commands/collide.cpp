// carom collide: one impact, in decimals or exact fractions.
#include <fmt/core.h>

#include "carom/exact.hpp"
#include "collide.hpp"

namespace carom::cli {

template <>
struct Value<exact::Rational> {
  static constexpr const char* type = "NUMBER";
  static std::string show(const exact::Rational& value) { return value.str(); }

  // A decimal, or one over another.
  static Result<> read(std::string_view text, exact::Rational& value) {
    const std::size_t slash = text.find('/');
    CAROM_TRY(read_decimal(text.substr(0, slash), value));
    if (slash == std::string_view::npos) return {};
    exact::Rational divisor;
    CAROM_TRY(read_decimal(text.substr(slash + 1), divisor));
    if (divisor == 0) return Error{"must not divide by zero"};
    value /= divisor;
    return {};
  }

 private:
  // Keeps every digit, where Fixed::parse() rounds to nine places.
  static Result<> read_decimal(std::string_view text, exact::Rational& value) {
    constexpr std::size_t length_max = 200;
    if (text.size() > length_max) return Error{fmt::format("must have at most {} digits", length_max)};
    CAROM_TRY(Fixed::parse(text));
    const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
    const Result<Fixed> exponent = mark < text.size() ? Fixed::parse(text.substr(mark + 1)) : 0_fx;
    if (!exponent || abs(*exponent) > 200_fx) return Error{"must have an exponent from -200 to 200"};

    exact::Integer digits = 0;
    for (const char digit : text.substr(0, mark)) {
      if (digit >= '0' && digit <= '9') digits = digits * 10 + (digit - '0');
    }
    const std::size_t point = text.find('.');
    const std::int64_t places = point < mark ? static_cast<std::int64_t>(mark - point) - 1 : 0;
    const std::int64_t power = exponent->raw / Fixed::scale - places;
    const exact::Rational scale{pow(exact::Integer{10}, static_cast<unsigned>(magnitude(power)))};
    value = text.starts_with('-') ? -digits : digits;
    value = power < 0 ? value / scale : value * scale;
    return {};
  }
};

template <>
struct Value<exact::Vec> {
  static constexpr const char* type = "X,Y";
  static std::string show(const exact::Vec& value) { return value.x.str() + "," + value.y.str(); }

  // X alone is a vector along the x axis.
  static Result<> read(std::string_view text, exact::Vec& value) {
    const std::size_t comma = text.find(',');
    CAROM_TRY(Value<exact::Rational>::read(text.substr(0, comma), value.x));
    return Value<exact::Rational>::read(comma == std::string_view::npos ? "0" : text.substr(comma + 1),
                                        value.y);
  }
};

namespace {

struct CollideOptions {
  std::optional<exact::Vec> velocity_a, velocity_b, normal;
  exact::Rational mass_a = 1, mass_b = 1, restitution = 1;
  std::optional<Fixed> speed_a, heading_a, speed_b, heading_b, contact_angle;
  bool exact = false;
  bool flip_y = false;
  bool json = false;

  [[nodiscard]] bool in_angles() const {
    return speed_a || heading_a || speed_b || heading_b || contact_angle;
  }
};

// Named numbers and vectors, as aligned lines or as a JSON object. A fraction is a string there.
class CollisionReport {
 public:
  explicit CollisionReport(bool json) : as_json_(json) { json_.begin_object(); }

  template <class Value>
  void add(const char* name, const Value& value) {
    json_.key(name);
    lines_ += fmt::format("{}{:<17}{}", lines_.empty() ? "" : "\n", name, write(value));
  }
  void print() { cli::print(as_json_ ? json_.end_object().text() : lines_); }

 private:
  std::string write(const exact::Rational& number) { return json_.value(number.str()), number.str(); }
  std::string write(const auto& number) { return json_.value(number), to_string(number); }
  template <class Number>
  std::string write(const Vector<Number>& vector) {
    json_.begin_array();
    const std::string x = write(vector.x);
    const std::string y = write(vector.y);
    json_.end_array();
    return x + ", " + y;
  }

  bool as_json_;
  JsonWriter json_;
  std::string lines_;
};

template <class Number, class Sum>
Result<> report_impact(CollisionReport& report, const Result<BasicAftermath<Number, Sum>>& aftermath) {
  CAROM_TRY(aftermath);
  report.add("velocity_a", aftermath->velocity_a);
  report.add("velocity_b", aftermath->velocity_b);
  report.add("impulse", aftermath->impulse);
  report.add("momentum_before", aftermath->before.momentum);
  report.add("momentum_after", aftermath->after.momentum);
  report.add("energy_before", aftermath->before.energy);
  report.add("energy_after", aftermath->after.energy);
  return {};
}

Result<> report_in_angles(CollisionReport& report, const CollideOptions& options) {
  if (options.exact) return Error{"--exact needs vectors: sines and cosines are not fractions"};
  if (options.velocity_a || options.velocity_b || options.normal) {
    return Error{"give velocities and --normal, or speeds, headings and --contact-angle, but not both"};
  }
  const AngleCollision angles{{options.speed_a.value_or(0_fx), options.heading_a.value_or(0_fx)},
                              exact::to_fixed(options.mass_a),
                              {options.speed_b.value_or(0_fx), options.heading_b.value_or(0_fx)},
                              exact::to_fixed(options.mass_b),
                              options.contact_angle.value_or(0_fx),
                              exact::to_fixed(options.restitution),
                              options.flip_y};
  const Result<Both<Course>> courses = collide_at_angle(angles);
  CAROM_TRY(courses);
  report.add("speed_a", courses->a.speed);
  report.add("heading_a", courses->a.heading);
  report.add("speed_b", courses->b.speed);
  report.add("heading_b", courses->b.heading);
  return report_impact(report, collide(*angles.in_the_plane()));
}

Result<> report_in_vectors(CollisionReport& report, const CollideOptions& options) {
  if (!options.velocity_a && !options.velocity_b) return Error{"give --velocity-a or --speed-a"};
  const exact::Collision given{{options.velocity_a.value_or(exact::Vec{}), options.mass_a},
                               {options.velocity_b.value_or(exact::Vec{}), options.mass_b},
                               options.normal.value_or(exact::Vec{1, 0}),
                               options.restitution,
                               options.flip_y};
  if (options.exact) return report_impact(report, exact::collide(given));
  return report_impact(report, collide({{exact::to_fixed(given.a.velocity), exact::to_fixed(given.a.mass)},
                                        {exact::to_fixed(given.b.velocity), exact::to_fixed(given.b.mass)},
                                        exact::to_fixed(given.normal),
                                        exact::to_fixed(given.restitution),
                                        given.flip_y}));
}

// The library calls --mass-a "a.mass".
Error in_terms_of_options(const Error& error) {
  if (error.place.empty()) return error;
  const bool of_a_disk = error.place[1] == '.';
  return {error.message, "--" + (of_a_disk ? error.place.substr(2) + "-" + error.place[0] : error.place)};
}

}  // namespace

void add_collide(Program& program) {
  Command& command = program.add("collide", "Work out one collision between two disks",
                                 "collide --velocity-a 5,0 --mass-a 3 --mass-b 7 --normal 4,-3 --exact");
  auto& options = command.make<CollideOptions>();
  command.option("--velocity-a", options.velocity_a, "Velocity of disk a; X alone for a collision on a line");
  command.option("--velocity-b", options.velocity_b, "Velocity of disk b; at rest if not given");
  command.option("--normal", options.normal, "Direction from a's centre to b's; 1,0 if not given");
  command.option("--mass-a", options.mass_a, "Mass of disk a");
  command.option("--mass-b", options.mass_b, "Mass of disk b");
  command.option("--restitution", options.restitution, "From 0 (they move on together) to 1 (elastic)");
  command.option("--speed-a", options.speed_a, "Angle form: speed of disk a");
  command.option("--heading-a", options.heading_a, "Angle form: heading of disk a, in radians");
  command.option("--speed-b", options.speed_b, "Angle form: speed of disk b");
  command.option("--heading-b", options.heading_b, "Angle form: heading of disk b");
  command.option("--contact-angle", options.contact_angle, "Angle form: heading from a's centre to b's");
  command.option("--exact", options.exact,
                 "Compute and print exact fractions; input may be one too, as in 1/3");
  command.option("--flip-y", options.flip_y, "Mirror the answer between screen and Cartesian axes");
  command.json_flag(options.json);
  command.on_run([&options]() -> Outcome {
    CollisionReport report{options.json};
    const Result<> done = (options.in_angles() ? report_in_angles : report_in_vectors)(report, options);
    if (!done) return in_terms_of_options(done.error());
    report.print();
    return Exit::ok;
  });
}

}  // namespace carom::cli
