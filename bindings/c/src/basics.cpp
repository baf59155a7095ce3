// Errors, versions and numbers.
#include <array>

#include "boundary.hpp"
#include "carom/trig.hpp"
#include "carom/world.hpp"

namespace carom::c {
namespace {

// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 2048> last_error{};

carom_status remember(carom_status status, std::string_view text) {
  last_error[text.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

}  // namespace

static_assert(CAROM_ONE == Fixed::scale);
static_assert(CAROM_PART_SENSOR == static_cast<int>(PartKind::sensor));
static_assert(CAROM_EVENT_JAM == static_cast<int>(EventKind::jam));

carom_status report_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return remember(failure.status, failure.what());
  } catch (const std::bad_alloc&) {
    return remember(CAROM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return remember(CAROM_INTERNAL_ERROR, error.what());
  } catch (...) {
    return remember(CAROM_INTERNAL_ERROR, "a callback threw an exception");
  }
}

carom_event event_to_c(const Event& event) {
  return {.kind = static_cast<std::uint32_t>(event.kind),
          .disk = event.disk,
          .other = to_c(event.other),
          .instant = event.instant.raw,
          .position = to_c(event.position),
          .normal = to_c(event.normal),
          .impulse = {event.impulse.x.to_fixed().raw, event.impulse.y.to_fixed().raw}};
}

}  // namespace carom::c

using namespace carom;
using namespace carom::c;

const char* carom_last_error() { return last_error.data(); }
uint32_t carom_api_version() { return CAROM_API_VERSION; }
uint32_t carom_rules_version() { return rules_version; }

carom_fixed carom_from_double(double value) {
  carom_fixed raw = INT64_MAX;
  guarded([&] { raw = checked(Fixed::from_double(value)).raw; });
  return raw;
}

double carom_to_double(carom_fixed value) { return Fixed{value}.to_double(); }
carom_fixed carom_multiply(carom_fixed a, carom_fixed b) { return (Fixed{a} * Fixed{b}).raw; }
carom_fixed carom_divide(carom_fixed a, carom_fixed b) { return (Fixed{a} / Fixed{b}).raw; }
carom_fixed carom_length(carom_vec vector) { return length(from_c(vector)).raw; }
carom_fixed carom_heading(carom_vec vector) { return atan2(Fixed{vector.y}, Fixed{vector.x}).raw; }
carom_vec carom_polar(carom_fixed length, carom_fixed heading) { return to_c(polar({length}, {heading})); }
