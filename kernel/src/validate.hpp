// Range checks for what a World is handed. An error's place is the field, and its message gives the range.
#pragma once

#include "carom/commands.hpp"
#include "carom/observations.hpp"

namespace carom {

// A whole disk, with the limits that tie its fields together: force to mass, spin and roll to radius.
Result<> validate(const DiskDef& disk, bool cloth);
// A whole paddle, with the speed of its tips.
Result<> validate(const PaddleDef& paddle);
// All but whether its disks exist.
Result<> validate(const LinkDef& link);
Result<> validate(const Cast& cast);

// The regions of World's queries.
Result<> validate_rules(std::uint64_t version);
Result<> validate_circle(Vec centre, Fixed radius);
Result<> validate_box(Vec low, Vec high);

}  // namespace carom
