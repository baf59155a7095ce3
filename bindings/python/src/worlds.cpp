// The native half of carom.World and carom.Replay. Exact values cross as counts of 1e-9, or as decimal text.
#include <cstring>

#include "carom/replay_tools.hpp"
#include "core.hpp"
#include "documents.hpp"
#include "shots.hpp"

namespace carom::python {
namespace {

std::span<const std::byte> bytes_of(std::string_view bytes) { return std::as_bytes(std::span{bytes}); }

template <class T>
py::object to_python(const T& value) {
  if constexpr (std::is_same_v<T, Fixed> || std::is_same_v<T, Total>) {
    return py::float_(value.to_double());
  } else if constexpr (std::is_same_v<T, Vec> || std::is_same_v<T, TotalVec>) {
    return py::make_tuple(value.x.to_double(), value.y.to_double());
  } else {
    return py::cast(value);
  }
}

Fixed number_at(py::handle number, const char* place) {
  const Result<Fixed> fixed = to_fixed(number);
  return fixed ? *fixed : throw Refusal{fixed.error().within(place)};
}

Vec pair_at(const py::sequence& pair, const char* place) {
  if (pair.size() != 2) throw Refusal{{"must be a pair of numbers", place}};
  return {number_at(pair[0], place), number_at(pair[1], place)};
}

// Rows of `width` floats, converted by the usual rule.
std::vector<Fixed> fixed_rows(const py::buffer& array, std::size_t width) {
  const Items<const double> items{array};
  std::vector<Fixed> numbers;
  for (const double item : items.span()) {
    const Result<Fixed> number = Fixed::from_double(item);
    if (!number) throw Refusal{number.error().within("row " + std::to_string(numbers.size() / width))};
    numbers.push_back(*number);
  }
  numbers.resize(numbers.size() / width * width);
  return numbers;
}

void start(Core& core, Scene scene) { core.run() = checked(SceneRun::create(std::move(scene))); }

py::dict disk_fields(Core& core, DiskId id) {
  const std::optional<DiskState> disk = core.world().disk(id);
  if (!disk) throw Refusal{{"there is no disk " + std::to_string(id)}};
  py::dict fields;
  DiskState::fields(*disk, [&](const char* name, const auto& value) { fields[name] = to_python(value); });
  return fields;
}

// One field of every disk in play, as 64-bit integers.
py::bytearray column(Core& core, std::string_view field) {
  std::vector<std::int64_t> numbers;
  const std::vector<DiskState>& disks = core.disks();
  const DiskState sample;
  DiskState::fields(sample, [&]<class T>(const char* name, const T& member) {
    if (name != field) return;
    const std::ptrdiff_t offset =
        reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&sample);
    constexpr std::size_t width = std::is_same_v<T, Vec> ? 2 : 1;
    numbers.resize(width * disks.size());
    std::int64_t* out = numbers.data();
    for (const DiskState& disk : disks) {
      const T& value = *reinterpret_cast<const T*>(reinterpret_cast<const char*>(&disk) + offset);
      if constexpr (std::is_integral_v<T>) {
        *out = static_cast<std::int64_t>(value);
      } else {
        std::memcpy(out, &value, sizeof value);
      }
      out += width;
    }
  });
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::int64_t)};
}

py::list events(Core& core) {
  const std::span<const Event> span = core.world().events();
  py::list list;
  // A copy, as making a Python object may run a finaliser, or another thread, that steps this world.
  for (const Event& event : std::vector<Event>{span.begin(), span.end()}) {
    list.append(py::make_tuple(to_string(event.kind), event.disk, to_string(event.other.kind),
                               event.other.index, event.instant.to_double(), to_python(event.position),
                               to_python(event.normal), to_python(event.impulse)));
  }
  return list;
}

py::object cast(Core& core, const py::sequence& from, const py::sequence& to, py::handle radius,
                Layers layers, std::int64_t ignore) {
  Cast query{pair_at(from, "start"), pair_at(to, "end"), number_at(radius, "radius"), layers};
  if (ignore >= 0) query.ignore = static_cast<DiskId>(ignore);
  const std::optional<CastHit> hit = checked(core.world().cast(query));
  if (!hit) return py::none();
  return py::make_tuple(to_string(hit->part.kind), hit->part.index, hit->fraction.to_double(),
                        to_python(hit->position), to_python(hit->normal));
}

py::list id_list(const Result<std::vector<DiskId>>& ids) {
  py::list list;
  for (const DiskId id : checked(ids)) list.append(id);
  return list;
}

py::dict text_map(const auto& map) {
  py::dict dict;
  for (const auto& [key, text] : map) dict[py::cast(key)] = text;
  return dict;
}

// Applies all or none.
void apply_all(Core& core, const std::vector<Command>& commands) {
  for (std::size_t row = 0; row < commands.size(); ++row) {
    const Result<> valid = validate(commands[row]);
    if (!valid) throw Refusal{{valid.error().text(), "row " + std::to_string(row)}};
  }
  for (const Command& command : commands) checked(core.run().apply(command));
}

void add_disks(Core& core, const py::buffer& array) {
  const std::vector<Fixed> rows = fixed_rows(array, 6);
  std::vector<Command> commands;
  for (const Fixed* row = rows.data(); row != rows.data() + rows.size(); row += 6) {
    commands.emplace_back(AddDisk{{{row[0], row[1]}, {row[2], row[3]}, row[4], row[5]}});
  }
  apply_all(core, commands);
}

void set_velocities(Core& core, const py::buffer& array) {
  const std::vector<Fixed> rows = fixed_rows(array, 2);
  std::vector<Command> commands;
  for (const DiskState& disk : core.disks()) {
    const std::size_t at = 2 * commands.size();
    commands.emplace_back(ChangeDisk{.disk = disk.id, .velocity = Vec{rows.at(at), rows.at(at + 1)}});
  }
  apply_all(core, commands);
}

py::tuple try_shots(Core& core, DiskId disk, const py::buffer& array, std::uint64_t ticks_max,
                    unsigned threads) {
  const std::vector<Fixed> rows = fixed_rows(array, 5);
  Shots shots{.ticks_max = ticks_max};
  for (const Fixed* row = rows.data(); row != rows.data() + rows.size(); row += 5) {
    shots.strikes.push_back({disk, {row[0], row[1]}, row[4], {row[2], row[3]}});
  }
  const SceneRun start = core.run().copy();
  std::vector<ShotOutcome> outcomes(shots.strikes.size());
  std::vector<ShotOutcome::Disk> disks(shots.strikes.size() * start.world().disk_count());
  shots.outcomes = outcomes;
  shots.disks = disks;
  {
    const py::gil_scoped_release release;
    checked(play_shots(start, shots, threads, [] {
      const py::gil_scoped_acquire acquire;
      return PyErr_CheckSignals() == 0;
    }));
  }
  if (shots.cancelled) throw py::error_already_set();
  const auto copy = [](const auto& items) {
    return py::bytearray{reinterpret_cast<const char*>(items.data()), std::span{items}.size_bytes()};
  };
  return py::make_tuple(copy(outcomes), copy(disks));
}

// pybind11's dispatch takes about as long as a small world's tick, so step() uses Python's own convention.
PyObject* step(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  try {
    if (count > 1) throw py::type_error("step() takes at most one argument");
    const Py_ssize_t ticks = count == 0 ? 1 : PyNumber_AsSsize_t(arguments[0], PyExc_OverflowError);
    if (ticks < 0 && PyErr_Occurred() != nullptr) return nullptr;
    if (ticks < 0) throw Refusal{{"must not be negative", "ticks"}};
    Core* core = reinterpret_cast<py::detail::instance*>(self)->get_value_and_holder().value_ptr<Core>();
    if (core == nullptr) throw py::type_error("__init__ was not called");
    return PyLong_FromUnsignedLongLong(core->step(ticks, false));
  } catch (const std::exception&) {
    // Lets pybind11 translate it, as for every other call.
    const py::cpp_function rethrow{[error = std::current_exception()] { std::rethrow_exception(error); }};
    return PyObject_CallNoArgs(rethrow.ptr());
  }
}

void bind_reading(py::class_<Core>& type) {
  type.def_property_readonly("tick", [](Core& core) { return core.world().tick(); })
      .def_property_readonly("tick_rate", [](Core& core) { return core.world().tick_rate(); })
      .def_property_readonly("hash", [](Core& core) { return core.world().hash(); })
      .def_property_readonly("disk_count", [](Core& core) { return core.world().disk_count(); })
      .def_property_readonly("at_rest", [](Core& core) { return core.world().at_rest(); })
      .def_property_readonly("worst_overlap",
                             [](Core& core) { return core.world().worst_overlap().to_double(); })
      .def("snapshot",
           [](Core& core) {
             const Snapshot snapshot = core.world().snapshot();
             return py::bytes{reinterpret_cast<const char*>(snapshot.data()), snapshot.size()};
           })
      .def("_names", [](Core& core) { return text_map(DiskNames{core.names()}); })
      .def("_find", [](Core& core, std::string_view name) { return checked(find_disk(core.names(), name)); })
      .def("_momentum",
           [](Core& core) {
             const TotalVec momentum = core.world().momentum();
             return py::make_tuple(to_string(momentum.x), to_string(momentum.y));
           })
      .def("_energy", [](Core& core) { return to_string(core.world().energy()); })
      .def(
          "_impacts",
          [](Core& core) { return py::make_tuple(core.world().impacts().disk, core.world().impacts().wall); })
      .def("_scene", [](Core& core) { return to_json(scene_of(core.world(), core.names())); })
      .def("_disk", disk_fields)
      .def("_column", column)
      .def("_events", events)
      .def("_cast", cast)
      .def("_in_circle",
           [](Core& core, const py::sequence& centre, py::handle radius, Layers layers) {
             const Vec middle = pair_at(centre, "centre");
             const Fixed reach = number_at(radius, "radius");
             return id_list(core.world().disks_in_circle(middle, reach, layers));
           })
      .def("_in_box", [](Core& core, const py::sequence& low, const py::sequence& high, Layers layers) {
        const std::array corners{pair_at(low, "low"), pair_at(high, "high")};
        return id_list(core.world().disks_in_box(corners[0], corners[1], layers));
      });
}

void bind_changing(py::class_<Core>& type) {
  type.def("_define",
           [](Core& core, const py::dict& scene) {
             start(core, read_document(scene, [](std::string_view json) { return parse_scene(json); }));
           })
      .def("_parse", [](Core& core, std::string_view text) { start(core, checked(parse_scene(text))); })
      .def("_load", [](Core& core, const std::string& path) { start(core, checked(load_scene(path))); })
      .def("_set_threads",
           [](Core& core, unsigned threads) { core.run().set_execution({.threads = threads}); })
      .def("_assign", [](Core& core, Core& other) { checked(core.run().assign(other.run())); })
      .def("_branch",
           [](Core& core, Core& replay) { core.run() = SceneRun{replay.world(), {.names = replay.names()}}; })
      .def("_restore",
           [](Core& core, std::string_view bytes) { checked(core.run().restore(bytes_of(bytes))); })
      .def("_apply",
           [](Core& core, const py::dict& command) {
             const Command parsed = read_document(
                 command, [&](std::string_view json) { return parse_command(json, core.names()); });
             checked(core.run().apply(parsed));
           })
      .def("_next_disk_id", [](Core& core) { return core.world().next_disk_id(); })
      .def("_add_disks", add_disks)
      .def("_set_velocities", set_velocities)
      .def("_step_until_rest", [](Core& core, std::uint64_t ticks_max) { return core.step(ticks_max, true); })
      .def("_try_shots", try_shots)
      .def("_record",
           [](Core& core, const std::string& path) {
             checked(core.run().record(std::filesystem::path{path}));
           })
      .def("_finish_recording", [](Core& core) { checked(core.run().finish_recording()); });
}

void bind_playing(py::class_<Core>& type) {
  type.def("_open",
           [](Core& core, const std::string& path) {
             core.open(checked(Player::create(checked(Replay::open(path)))));
           })
      .def("_seek",
           [](Core& core, std::uint64_t tick) {
             Player& player = core.player();
             const Core::Unlocked unlocked{core};
             checked(player.seek(tick));
           })
      .def("_verify",
           [](Core& core) {
             const Replay replay = core.player().replay();
             const Core::Unlocked unlocked{core};
             const Verdict verdict = checked(verify(replay));
             if (verdict.problem) throw Refusal{*verdict.problem};
           })
      .def("_about", [](Core& core) {
        const Replay replay = core.player().replay();
        const std::optional<Error> problem = replay.problem();
        return py::make_tuple(replay.first_tick(), replay.last_tick(), text_map(replay.header().metadata),
                              replay.result(), problem ? py::cast(problem->text()) : py::none());
      });
}

}  // namespace

void bind_worlds(py::module_& module) {
  py::class_<Core> type{module, "Core"};
  type.def(py::init<>());
  bind_reading(type), bind_changing(type), bind_playing(type);
  static PyMethodDef step_method{"step", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(step)),
                                 METH_FASTCALL,
                                 "step($self, ticks=1, /)\n--\n\nSteps without the GIL. Returns the ticks "
                                 "stepped, fewer if a replay ends."};
  type.attr("step") = py::reinterpret_steal<py::object>(
      PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &step_method));
}

}  // namespace carom::python

PYBIND11_MODULE(_native, module) {
  using namespace carom::python;
  py::register_exception<Refusal>(module, "Error", PyExc_ValueError).attr("__module__") = "carom";
  module.attr("version") = CAROM_VERSION;
  module.attr("rules_version") = carom::rules_version;
  bind_laws(module);
  bind_worlds(module);
}
