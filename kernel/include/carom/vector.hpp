// A plane vector over any number type.
#pragma once

namespace carom {

template <class Number>
struct Vector {
  Number x{};
  Number y{};

  friend constexpr bool operator==(const Vector& a, const Vector& b) { return a.x == b.x && a.y == b.y; }
  friend constexpr Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vector operator-(const Vector& a) { return {-a.x, -a.y}; }
  friend constexpr Vector operator*(const Vector& a, const Number& k) { return {a.x * k, a.y * k}; }
  friend constexpr Vector operator/(const Vector& a, const Number& k) { return {a.x / k, a.y / k}; }
  constexpr Vector& operator+=(const Vector& other) { return *this = *this + other; }
  constexpr Vector& operator-=(const Vector& other) { return *this = *this - other; }
};

template <class Number>
constexpr Number dot(const Vector<Number>& a, const Vector<Number>& b) {
  return a.x * b.x + a.y * b.y;
}

template <class Number>
constexpr Number cross(const Vector<Number>& a, const Vector<Number>& b) {
  return a.x * b.y - a.y * b.x;
}

// A quarter turn anticlockwise.
template <class Number>
constexpr Vector<Number> perpendicular(const Vector<Number>& a) {
  return {-a.y, a.x};
}

}  // namespace carom
