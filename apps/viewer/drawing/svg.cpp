#include "drawing/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carom/json.hpp"

namespace carom::viewer {
namespace {

// Names are valid UTF-8, but XML has no way at all to write control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>') {
      escaped += fmt::format("&#{};", int{letter});
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.back() = '\xBD';  // U+FFFD.
  }
  return escaped;
}

Look svg_look(const DiskNames& names, DiskId disk) {
  return look_of(name_of(names, disk)).value_or(Look{.colour = "#4a9fe0"});
}

// Writes in pixels, since viewers mishandle very small or large user units.
class Svg {
 public:
  Svg(const Bounds& bounds, const SvgOptions& options)
      : centre_((bounds.low + bounds.high) / 2.0),
        scale_(0.94 * options.size_pixels / bounds.extent()),
        flip_(options.y_down ? 1 : -1),
        size_(bounds.size() * scale_ + Point{0.06, 0.06} * static_cast<double>(options.size_pixels)) {
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}")"
        R"( stroke-linecap="round" stroke-linejoin="round" stroke-width="1.5" font-family="sans-serif">)",
        size_.x, size_.y);
    add(R"(<rect width="100%" height="100%" fill="#0d1117"/>)");
  }

  void shape(const Shape& shape) {
    const auto paint = [](std::string_view colour) { return colour.empty() ? "none" : colour; };
    if (shape.points.size() == 1) {
      const Point centre = pixel(shape.points.front());
      return add(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}" fill="{}" stroke="{}"/>)", centre.x, centre.y,
                 shape.radius * scale_, paint(shape.fill), paint(shape.stroke));
    }
    const std::string outline = path_data(shape.points) + (shape.closed ? "Z" : "");
    if (!shape.fill.empty()) {
      add(R"(<path d="{0}" fill="{1}" stroke="{1}" stroke-width="{2:.2f}"/>)", outline, shape.fill,
          2 * shape.radius * scale_);
    }
    if (!shape.stroke.empty()) add(R"(<path d="{}" fill="none" stroke="{}"/>)", outline, shape.stroke);
  }

  void path(const Path& path, std::string_view colour) {
    add(R"(<path id="path-{}" d="{}" fill="none" stroke="{}" opacity="0.8"/>)", path.disk,
        path_data(path.points), colour);
  }

  void disk(const DiskState& disk, std::string_view name, const Look& look) {
    const Point centre = pixel(to_point(disk.position));
    const double radius = std::max(0.5, disk.radius.to_double() * scale_);
    add(R"svg(<g id="disk-{}" transform="translate({:.2f} {:.2f})"><title>{}</title><circle r="{:.2f}" fill="{}"/>)svg",
        disk.id, centre.x, centre.y, name.empty() ? std::to_string(disk.id) : xml_text(name), radius,
        look.striped ? "#f4f1e8" : look.colour);
    if (look.striped) {
      add(R"svg(<path d="M.79-.61A1 1 0 0 1 .79.61H-.79A1 1 0 0 1-.79-.61Z" fill="{}" transform="scale({:.2f})"/>)svg",
          look.colour, radius);
    }
    if (!look.label.empty()) {
      add(R"(<circle r="{:.2f}" fill="#f4f1e8"/><text y="{:.2f}" font-size="{:.2f}" text-anchor="middle">{}</text>)",
          0.52 * radius, 0.26 * radius, 0.72 * radius, look.label);
    }
    add("</g>");
  }

  std::string finish(std::string_view caption) && {
    add(R"(<text x="8" y="{:.0f}" font-size="11" fill="#8d9aad">{}</text></svg>)", size_.y - 8, caption);
    return std::move(text_);
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...);
    text_ += '\n';
  }

  [[nodiscard]] Point pixel(Point point) const {
    const Point offset = (point - centre_) * scale_;
    return size_ / 2.0 + Point{offset.x, offset.y * flip_};
  }

  [[nodiscard]] std::string path_data(std::span<const Point> points) const {
    std::string data;
    for (const Point point : points) {
      data += fmt::format("{}{:.2f} {:.2f}", data.empty() ? 'M' : 'L', pixel(point).x, pixel(point).y);
    }
    return data;
  }

  Point centre_;
  double scale_;
  double flip_;
  Point size_;
  std::string text_;
};

}  // namespace

std::string to_svg(const World& world, const DiskNames& names, std::span<const Path> paths,
                   const SvgOptions& options) {
  Bounds bounds = bounds_of(world);
  for (const Path& path : paths) {
    for (const Point point : path.points) bounds.add(point);
  }
  Svg svg{bounds, options};
  for (const Shape& shape : scenery(world.layout())) svg.shape(shape);
  for (const Shape& shape : machinery(world)) svg.shape(shape);
  for (const Path& path : paths) svg.path(path, svg_look(names, path.disk).colour);

  const std::vector<DiskState> disks = world.disks();
  double fastest = 0;
  for (const DiskState& disk : disks) {
    svg.disk(disk, name_of(names, disk.id), svg_look(names, disk.id));
    fastest = std::max(fastest, std::hypot(disk.velocity.x.to_double(), disk.velocity.y.to_double()));
  }
  for (const DiskState& disk : disks) {
    if (!options.velocities || disk.velocity == Vec{}) continue;
    const Point from = to_point(disk.position);
    const Point arrow = to_point(disk.velocity) * (bounds.extent() / 12 / fastest);
    svg.shape({.points = {from, from + arrow}, .stroke = "#ffffff"});
  }
  return std::move(svg).finish(fmt::format("tick {}, hash {}", world.tick(), hash_text(world.hash())));
}

}  // namespace carom::viewer
