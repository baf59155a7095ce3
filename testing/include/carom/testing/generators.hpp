// RapidCheck generators for numbers, worlds and inputs. A failing case shrinks to a few disks and commands,
// and prints as a scene file.
#pragma once

#include <rapidcheck.h>

#include <vector>

#include "carom/testing/printers.hpp"
#include "carom/testing/random_scene.hpp"

namespace carom::testing {

// From low to high, both included. Favours the ends, and draws sizes from every order of magnitude.
rc::Gen<Fixed> any_fixed(Fixed low, Fixed high);
// Each component is at most `size` either way.
rc::Gen<Vec> any_vec(Fixed size);

// These are random_scene(), its world alone, and random_inputs(), each with a shrinker.
rc::Gen<Scene> any_scene(const SceneOptions& options = {});
rc::Gen<WorldDef> any_world(const SceneOptions& options = {});
rc::Gen<std::vector<TimedCommand>> any_inputs(const WorldDef& world, const SceneOptions& options = {});

// The valid scenes that are one step simpler: short of one command, disk, part or setting. The first wall,
// which encloses a random scene, always stays.
std::vector<Scene> simpler_scenes(const Scene& scene);

}  // namespace carom::testing
