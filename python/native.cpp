// The module clrt._native. Columns come and go as the capsules of Arrow's PyCapsule interface.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <clrt/clrt.hpp>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "binding.hpp"

namespace {

using Columns = std::vector<clrt::ArrowColumn>;

clrt::ArrowColumn import_column(const nb::object& data) {
  const nb::object capsule = data.attr("__arrow_c_stream__")();
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  return clrt::ArrowColumn{static_cast<ArrowArrayStream*>(stream)};
}

/// Lets Ctrl-C end a join between two chunks.
void check_signals(double /*progress*/) {
  if (gettid() != getpid()) return;  // only the main thread handles signals
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

auto join(clrt::Queue& queue, const Columns& probe, const Columns& build, clrt::JoinKind kind,
          bool nulls_equal, bool ordered) {
  return exported([&](ArrowSchema* schema, ArrowArray* array) {
    clrt::join(
        queue, probe, build, schema, array,
        {.kind = kind, .ordered = ordered, .nulls_equal = nulls_equal, .progress = check_signals});
  });
}

/// The number of pairs that `join` would give.
std::uint64_t count(clrt::Queue& queue, const Columns& probe, const Columns& build,
                    clrt::JoinKind kind, bool nulls_equal) {
  const auto types = clrt::ArrowKeyTypes::of_join(probe, build, {nulls_equal});
  return clrt::join(queue, clrt::ArrowKeys{probe, types}.host(),
                    clrt::ArrowKeys{build, types}.host(), nullptr,
                    {.kind = kind, .nulls_equal = nulls_equal, .progress = check_signals})
      .size;
}

/// The first two rows of the first key that repeats. In an ordered self-join, each row before that
/// key meets only itself, so the join ends after no more pairs than there are rows.
auto first_repeat(clrt::Queue& queue, const Columns& columns, bool nulls_equal) {
  const clrt::HostKeys keys =
      clrt::ArrowKeys{columns, clrt::ArrowKeyTypes::of_join(columns, columns, {nulls_equal})}
          .host();
  std::optional<std::pair<clrt::RowId, clrt::RowId>> repeat;
  std::atomic<bool> found = false;
  const auto search = [&](const clrt::Matches& chunk) {
    const clrt::Mapping<clrt::RowId> rows{queue, chunk.probe_rows};
    const clrt::Mapping<clrt::RowId> others{queue, chunk.build_rows};
    const auto [row, other] = std::mismatch(rows.begin(), rows.end(), others.begin());
    if (row == rows.end()) return;
    repeat = {*row, *other};
    found = true;
  };
  clrt::join(
      queue, keys, keys, search,
      {.ordered = true, .nulls_equal = nulls_equal, .cancel = &found, .progress = check_signals});
  return repeat;
}

/// The device may read the host's keys in place, so they are destroyed last.
struct DeviceKeys {
  DeviceKeys(clrt::Queue& queue, const Columns& columns, const clrt::ArrowKeyTypes& types)
      : source(columns, types), keys(clrt::borrow(queue, source.host())) {}

  clrt::ArrowKeys source;
  clrt::Keys keys;
};

struct Table {
  Table(clrt::Queue& queue, const Columns& keys, bool nulls_equal)
      : types(clrt::ArrowKeyTypes::of_table(keys, {nulls_equal})),
        table(queue, DeviceKeys{queue, keys, types}.keys, {nulls_equal}) {}

  auto probe(clrt::Queue& queue, const Columns& keys, clrt::JoinKind kind, bool ordered) const {
    return exported([&](ArrowSchema* schema, ArrowArray* array) {
      const DeviceKeys probe{queue, keys, types};
      clrt::export_matches(queue, table.probe(queue, probe.keys, {kind, ordered}), kind, schema,
                           array);
    });
  }

  std::uint64_t count(clrt::Queue& queue, const Columns& keys, clrt::JoinKind kind) const {
    return table.count(queue, DeviceKeys{queue, keys, types}.keys, kind);
  }

  clrt::ArrowKeyTypes types;
  clrt::LookupTable table;
};

struct Cursor {
  Cursor(clrt::Queue& queue, const Table& table, const Columns& keys, clrt::JoinKind join_kind,
         bool ordered)
      : probe(queue, keys, table.types),
        kind(join_kind),
        cursor(table.table.probe_in_chunks(queue, probe.keys, {kind, ordered})) {}

  auto next(clrt::Queue& queue, std::size_t size) {
    return exported([&](ArrowSchema* schema, ArrowArray* array) {
      clrt::export_matches(queue, cursor.next(queue, size), kind, schema, array);
    });
  }

  DeviceKeys probe;
  clrt::JoinKind kind;
  clrt::MatchCursor cursor;
};

const char* python_name(const clrt::Error& error) {
  if (dynamic_cast<const clrt::InvalidArgument*>(&error) != nullptr) return "InvalidArgument";
  if (dynamic_cast<const clrt::OutOfMemory*>(&error) != nullptr) return "OutOfMemory";
  if (dynamic_cast<const clrt::DeviceNotFound*>(&error) != nullptr) return "DeviceNotFound";
  if (dynamic_cast<const clrt::Unsupported*>(&error) != nullptr) return "Unsupported";
  if (dynamic_cast<const clrt::DeviceLost*>(&error) != nullptr) return "DeviceLost";
  if (dynamic_cast<const clrt::BuildError*>(&error) != nullptr) return "BuildError";
  return "Error";
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const clrt::Error& error) {
    const nb::object type = nb::module_::import_("clrt._errors").attr(python_name(error));
    const nb::object raised = type(nb::bytes{error.what()}.attr("decode")("utf-8", "replace"));
    raised.attr("code") = error.code();
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

/// The arguments of `clrt.Device`.
nb::dict fields_of(const clrt::Device& device) {
  nb::dict fields;
  fields["index"] = device.index;
  fields["type"] = to_string(device.type);
  fields["name"] = device.name;
  fields["platform"] = device.platform;
  fields["driver_version"] = device.driver_version;
  fields["compute_units"] = device.compute_units;
  fields["memory_bytes"] = device.memory_bytes;
  fields["max_allocation_bytes"] = device.max_allocation_bytes;
  fields["shares_host_memory"] = device.shares_host_memory;
  fields["has_fp64"] = device.has_fp64;
  return fields;
}

void bind_runtime(nb::module_& module) {
  module.def("devices", [] {
    nb::list all;
    for (const clrt::Device& device : without_gil(clrt::devices)) all.append(fields_of(device));
    return all;
  });
  module.def("best_device",
             [] { return fields_of(without_gil([] { return clrt::find_device(); })); });

  nb::class_<clrt::Queue>(module, "Queue")
      .def(
          "__init__",
          [](clrt::Queue* self, const std::string& device, std::optional<std::size_t> budget) {
            // The libraries beside it use every core too.
            const std::size_t others = std::clamp(std::thread::hardware_concurrency(), 1U, 16U) - 1;
            new (self) clrt::Queue{clrt::Context{
                {.device = device, .memory_budget = budget, .staging_threads = others}}};
          },
          nb::arg("device"), nb::arg("memory_budget").none(), WithoutGil{})
      .def("device", [](const clrt::Queue& queue) { return fields_of(queue.context().device()); })
      .def(
          "trim", [](const clrt::Queue& queue) { queue.context().trim(); }, WithoutGil{});
}

void bind_joins(nb::module_& module) {
  nb::enum_<clrt::JoinKind>(module, "JoinKind")
      .value("inner", clrt::JoinKind::inner)
      .value("left", clrt::JoinKind::left)
      .value("right", clrt::JoinKind::right)
      .value("full", clrt::JoinKind::full)
      .value("semi", clrt::JoinKind::semi)
      .value("anti", clrt::JoinKind::anti);
  nb::class_<clrt::ArrowColumn>(module, "Column")
      .def("__init__",
           [](clrt::ArrowColumn* self, const nb::object& data) {
             new (self) clrt::ArrowColumn{import_column(data)};
           })
      .def("field", [](const clrt::ArrowColumn& table, const std::string& name) {
        return table.field(name);
      });
  module.def("join", join);
  module.def("count", count, WithoutGil{});
  module.def("first_repeat", first_repeat, WithoutGil{});
  module.def("require_comparable", [](const Columns& probe, const Columns& build) {
    clrt::ArrowKeyTypes::of_join(probe, build);
  });
  module.def("hash_keys", [](const Columns& keys) {
    const std::vector<std::uint64_t> hashes = without_gil([&] { return clrt::hash_keys(keys); });
    return nb::bytes{hashes.data(), hashes.size() * sizeof(std::uint64_t)};
  });

  nb::class_<Table>(module, "Table")
      .def(nb::init<clrt::Queue&, const Columns&, bool>(), WithoutGil{})
      .def("size", [](const Table& self) { return self.table.size(); })
      .def("probe", &Table::probe)
      .def("count", &Table::count, WithoutGil{});
  nb::class_<Cursor>(module, "Cursor")
      .def(nb::init<clrt::Queue&, const Table&, const Columns&, clrt::JoinKind, bool>(),
           WithoutGil{})
      .def("done", [](const Cursor& self) { return self.cursor.done(); })
      .def("next", &Cursor::next);
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT: the macro declares the names that Python asks for
  // Daemon threads, such as Dask's, may still hold a context when the interpreter exits.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = CLRT_PYTHON_VERSION;
  bind_runtime(module);
  bind_joins(module);
  bind_takes(module);
  bind_queries(module.def_submodule("query"));
}
