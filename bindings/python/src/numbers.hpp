// Python's numbers and errors, to and from Carom's.
#pragma once

#include <pybind11/pybind11.h>

#include <span>
#include <stdexcept>

#include "carom/fixed.hpp"

namespace carom::python {

namespace py = pybind11;

// Raised as carom.Error.
struct Refusal : std::runtime_error {
  explicit Refusal(const Error& error) : std::runtime_error(error.text()) {}
};

template <class Outcome>
auto checked(Outcome&& result) {
  if (!result) throw Refusal{result.error()};
  return std::forward<Outcome>(result).value();
}

// The multiple of 1e-9 nearest to the exact value of a float, int, Fraction, Decimal or NumPy scalar.
inline Result<Fixed> to_fixed(py::handle number) {
  if (PyFloat_Check(number.ptr())) return Fixed::from_double(PyFloat_AS_DOUBLE(number.ptr()));
  if (PyIndex_Check(number.ptr())) {
    return Fixed::parse(std::string{py::str(py::int_(py::reinterpret_borrow<py::object>(number)))});
  }
  if (!py::hasattr(number, "as_integer_ratio")) {
    return Error{std::string{"must be a number, not "} + Py_TYPE(number.ptr())->tp_name};
  }
  // This refuses NaN and what is out of range in the same words as for a float.
  CAROM_TRY(Fixed::from_double(py::float_(py::reinterpret_borrow<py::object>(number))));
  // Cutting off after the tenth place cannot change how the ninth rounds.
  const py::tuple ratio = number.attr("as_integer_ratio")();
  const py::object tenths =
      (ratio[0].attr("__abs__")() * py::int_(10 * Fixed::scale)).attr("__floordiv__")(ratio[1]);
  return Fixed::parse((py::int_(ratio[0]) < py::int_(0) ? "-" : "") + std::string{py::str(tenths)} + "e-10");
}

// The items of a C-contiguous NumPy array, which the package's Python half has made with the right type.
template <class T>
class Items {
 public:
  explicit Items(const py::buffer& array) : buffer_(array.request(!std::is_const_v<T>)) {
    if (buffer_.itemsize != sizeof(T) || PyBuffer_IsContiguous(buffer_.view(), 'C') == 0) {
      throw py::type_error("wrong kind of array");
    }
  }

  [[nodiscard]] std::span<T> span() const {
    return {static_cast<T*>(buffer_.ptr), static_cast<std::size_t>(buffer_.size)};
  }

 private:
  py::buffer_info buffer_;
};

void bind_laws(py::module_& module);
void bind_worlds(py::module_& module);

}  // namespace carom::python
