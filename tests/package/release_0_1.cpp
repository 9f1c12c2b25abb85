// A C++17 program written against libclrt 0.1, which uses its whole API and checks the results.
// NEVER EDIT IT: if it stops building or passing, the library has broken its promise of
// compatibility. A later release gets a file of its own.
#undef NDEBUG
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <chrono>
#include <clrt/clrt.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// NOLINTBEGIN(performance-unnecessary-copy-initialization): the conversions are what is tested
namespace app {

using clrt::Buffer;
using clrt::no_row;
using clrt::Queue;
using clrt::RowId;
using clrt::View;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;
using namespace std::chrono_literals;

// Each value is a T, give or take `const&`.
template <class T, class... Values>
void are(const Values&...) {
  static_assert((std::is_same_v<T, Values> && ...));
}

template <class... T>
constexpr bool movable =
    std::conjunction_v<std::is_move_constructible<T>..., std::is_move_assignable<T>...>;
template <class... T>
constexpr bool copyable =
    std::conjunction_v<std::is_copy_constructible<T>..., std::is_copy_assignable<T>...>;

static_assert(movable<Queue, Buffer<int>, clrt::PinnedBuffer<int>, clrt::Transfer<std::vector<int>>,
                      clrt::Mapping<int>, clrt::Matches, clrt::MatchCursor, clrt::MatchState,
                      clrt::StepLog<int>, clrt::Snapshots<int>, clrt::Scalar<float>>);
static_assert(
    copyable<clrt::Device, clrt::Context, clrt::Event, View<int>, View<const int>, clrt::Range,
             clrt::BuildOptions, clrt::Program, clrt::Kernel, clrt::Error, clrt::BuildError,
             clrt::Column, clrt::NamedInput, clrt::Keys, clrt::HostColumn, clrt::HostKeys,
             clrt::LookupTable, clrt::GroupBy, clrt::Step, clrt::Expression, clrt::Condition,
             clrt::Statement, clrt::CsrMatrix<float>, clrt::ArrowColumn, clrt::ArrowKeyTypes,
             clrt::ArrowKeys>);

/// `value` is a T, and the expected one.
template <class T, class Value>
void is(const Value& value, const T& expected) {
  are<T>(value);
  assert(value == expected);
}

/// `view` has elements of T, and the expected ones.
template <class T, class Elements>
void holds(Queue& queue, const Elements& view, const std::vector<T>& expected) {
  is<std::vector<T>>(clrt::download(queue, view), expected);
}

/// The same for a new buffer.
template <class T, class Result>
void made(Queue& queue, const Result& buffer, const std::vector<T>& expected) {
  are<Buffer<T>>(buffer);
  holds<T>(queue, buffer, expected);
}

template <class Exception, class Call>
bool throws(const Call& call) {
  try {
    call();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

void devices(const clrt::Context& context) {
  const auto all = clrt::devices();
  are<std::vector<clrt::Device>>(all);
  const clrt::Device device = clrt::find_device(std::to_string(context.device().index));
  are<size_t>(device.index, device.compute_units, device.memory_bytes, device.max_allocation_bytes);
  are<std::string>(device.name, device.platform, device.driver_version, to_string(device.type));
  are<bool>(device.shares_host_memory, device.has_fp64);
  are<clrt::DeviceType>(clrt::DeviceType::gpu, clrt::DeviceType::cpu, clrt::DeviceType::other);
  are<clrt::Device>(context.device(), clrt::find_device(), clrt::Device{});
  is<cl_device_id>(device.native, clrt::find_device().native);
  assert(all.at(device.index).name == device.name && device.compute_units > 0);
  assert(to_string(clrt::DeviceType::gpu) == "gpu");
  assert(throws<clrt::DeviceNotFound>([] { clrt::find_device("no such device"); }));
}

void contexts(const clrt::Context& app) {
  const char* const trace = "release_0_1_cpp.json";
  clrt::ContextOptions options;
  options.device = "";
  options.memory_budget = 1 << 20;
  options.pinned_budget = std::nullopt;
  options.staging_threads = 0;
  options.trace_file = "";
  is<cl_context>(clrt::Context{app.native(), nullptr}.native(), app.native());
  is<size_t>(clrt::Context{options}.memory().budget_bytes, 1 << 20);
  const clrt::Context guest{app.native(), app.device().native, options};
  assert(guest.native() == app.native() && guest.memory().budget_bytes == 1 << 20);
  {
    const clrt::Context context{{"0", 1 << 21, 1 << 20, 2, trace}};
    Queue queue{context};
    const clrt::Counters before = context.counters();
    made<int>(queue, clrt::upload(queue, std::vector{1, 2}), {1, 2});
    const clrt::Counters used = context.counters() - before - clrt::Counters{};
    are<uint64_t>(used.launches, used.device_copies, used.device_copy_bytes, used.uploads,
                  used.upload_bytes, used.downloads, used.download_bytes, used.host_waits,
                  used.queue_waits, used.allocations, used.compiles);
    assert(used.upload_bytes == 8 && used.download_bytes == 8);
    is<std::string>(context.trace_file(), trace);
    are<std::string>(context.trace_summary());

    queue.finish();
    context.trim();
    const clrt::MemoryStats memory = context.memory();
    are<size_t>(memory.budget_bytes, memory.used_bytes, memory.cached_bytes, memory.peak_bytes);
    are<uint64_t>(memory.reuses, context.pinned_memory().reuses);
    assert(memory.budget_bytes == 1 << 21 && context.pinned_memory().budget_bytes == 1 << 20);
    assert(memory.cached_bytes == 0);

    const clrt::DeviceOnlyScope scope{context};
    assert(throws<clrt::InvalidArgument>([&] { clrt::upload(queue, std::vector{1}); }));
  }
  assert(std::remove(trace) == 0);
  is<uint64_t>(clrt::failed_releases(), 0);
}

template <class... Kinds>
void errors_of() {
  (is<int>(Kinds{"operation", "cause"}.code(), 0), ...);
  (is<int>(Kinds{"operation", "cause", -5}.code(), -5), ...);
  static_assert((std::is_convertible_v<Kinds*, clrt::Error*> && ...));
}

void errors() {
  errors_of<clrt::Error, clrt::DeviceNotFound, clrt::InvalidArgument, clrt::OutOfMemory,
            clrt::Unsupported, clrt::DeviceLost>();
  const clrt::BuildError failure{"operation", "log", -11};
  const clrt::Error& error = failure;
  const std::runtime_error& standard = error;
  are<const char*>(failure.log(), standard.what());
  assert(std::string{failure.log()} == "log" && error.code() == -11);
  assert(std::string{standard.what()}.find("operation") != std::string::npos);
}

void queues(const clrt::Context& context) {
  Queue queue{context};
  const Queue adopted{context, queue.native()};
  are<clrt::Context>(adopted.context());
  is<cl_command_queue>(adopted.native(), queue.native());
  const clrt::Event event = queue.record();
  const clrt::Event same{context, event.native()};
  queue.wait_for(clrt::Event{});
  queue.wait_for(same);
  queue.flush();
  queue.finish();
  queue.finish(clrt::Wait::sleep);
  event.wait();
  event.wait(clrt::Wait::driver);
  is<bool>(event.done(), true);
  is<cl_event>(same.native(), event.native());
}

void views(Queue& queue) {
  Buffer<int> buffer{queue, 8};
  buffer.truncate(4);
  clrt::upload(queue, std::vector{1, 2, 3, 4}, buffer);
  const View<int> view = buffer;
  const View<const int> read_only = buffer;
  cl_mem app_memory = read_only.native();
  const View<int> adopted{queue.context(), app_memory};
  const View<const int> adopted_to_read{queue.context(), app_memory};
  are<View<int>>(View<int>{}, view.slice(1), buffer.slice(1, 2));
  are<View<const int>>(View<const int>{}, read_only.slice(1), read_only.slice(1, 2));
  holds<int>(queue, view.slice(1), {2, 3, 4});
  holds<int>(queue, read_only.slice(1, 2), {2, 3});
  holds<int>(queue, adopted.slice(view.offset(), 4), {1, 2, 3, 4});
  is<size_t>(read_only.size(), 4);
  is<size_t>(read_only.slice(1).offset(), view.offset() + 1);
  is<bool>(read_only.empty(), false);
  is<cl_mem>(adopted_to_read.native(), app_memory);

  clrt::PinnedBuffer<int> pinned{queue.context(), 4};
  const clrt::PinnedBuffer<int> none;
  const clrt::Mapping<int> mapping{queue, buffer};
  pinned[0] = mapping[2];
  is<int>(std::as_const(pinned)[0], 3);
  are<int*>(pinned.data(), pinned.begin(), pinned.end());
  are<const int*>(none.data(), none.begin(), none.end(), mapping.data(), mapping.begin(),
                  mapping.end());
  is<std::vector<int>>(std::vector(mapping.begin(), mapping.end()), {1, 2, 3, 4});
  is<size_t>(none.size(), 0);
  is<size_t>(mapping.size(), 4);
  is<size_t>(clrt::Mapping{queue, read_only}.size(), 4);
}

void transfers(Queue& queue) {
  std::vector<int> host{1, 2, 3, 4};
  int plain[4] = {5, 6, 7, 8};
  clrt::PinnedBuffer<int> pinned{queue.context(), 4};
  std::fill(pinned.begin(), pinned.end(), 9);
  Buffer<int> buffer = clrt::upload(queue, host);
  const View<int> view = buffer;
  assert(Buffer<int>{}.empty());
  made<int>(queue, clrt::upload(queue, plain), {5, 6, 7, 8});
  made<int>(queue, clrt::upload(queue, std::array{1, 2}), {1, 2});
  made<int>(queue, clrt::duplicate(queue, buffer), host);
  are<View<const int>>(clrt::borrow(queue, host), clrt::borrow(queue, pinned));
  holds<int>(queue, clrt::borrow(queue, host), host);

  clrt::upload(queue, pinned, buffer);
  clrt::download(queue, buffer, host);
  clrt::download(queue, view, plain);
  assert(host[3] == 9 && plain[3] == 9);

  host = {4, 3, 2, 1};
  clrt::Transfer<std::vector<int>> up;
  up = clrt::upload_async(queue, std::move(host), buffer);
  auto down = clrt::download_async(queue, buffer, std::move(pinned));
  are<clrt::Event>(std::as_const(up).event());
  host = up.get();
  pinned = down.get(clrt::Wait::sleep);
  assert(host[0] == 4 && std::equal(pinned.begin(), pinned.end(), host.begin(), host.end()));
}

void moves(Queue& queue) {
  const Buffer<int> source = clrt::upload(queue, std::vector{1, 2, 3, 4});
  const View<const int> read_only = source;
  Buffer<int> buffer{queue, 4};
  const View<int> view = buffer;
  clrt::fill(queue, buffer, 7);
  holds<int>(queue, buffer, {7, 7, 7, 7});
  clrt::fill(queue, Buffer<float>{queue, 1}, 0);
  clrt::copy(queue, read_only, buffer);
  clrt::shift(queue, buffer, -1);
  holds<int>(queue, buffer, {2, 3, 4, 0});
  clrt::shift(queue, buffer, 1, 9);
  holds<int>(queue, buffer, {9, 2, 3, 4});
  clrt::shift(queue, read_only, view, 1);
  holds<int>(queue, buffer, {0, 1, 2, 3});
  clrt::shift(queue, read_only, view, 1, 9);
  clrt::rotate(queue, buffer, 1);
  holds<int>(queue, buffer, {3, 9, 1, 2});
  clrt::rotate(queue, read_only, view, -1);
  holds<int>(queue, buffer, {2, 3, 4, 1});
}

void kernels(Queue& queue) {
  struct Pair {
    int first;
    float second;
  };
  const char* const source = R"(
    kernel void nothing() {}
    kernel void count(global int* total) { atomic_inc(total); })";
  const std::string with_macros = std::string{source} + R"(
    typedef struct { int first; float second; } Pair;
    kernel void add(global int* sum, global const TEXT* x, global int* next, ulong next_offset,
                    local int* scratch, int a, uint b, float c, double d, Pair e) {
      if (get_global_id(0) != 1 || get_global_id(1) != 2) return;
      *scratch = a + b + c + d + e.first + e.second;
      *sum = *scratch;
      next[next_offset] = *x * NUMBER;
    })";
  clrt::BuildOptions options;
  options.define("TEXT", "float").define("NUMBER", 4).flag("-cl-mad-enable").flag("-w");
  const clrt::Program program{queue.context(), with_macros, options};
  const clrt::Kernel kernel = clrt::Program{queue.context(), source}.kernel("nothing");
  kernel(queue, 1);

  const Buffer<int> buffer = clrt::upload(queue, std::vector{0, 0});
  const View<const float> view = clrt::upload(queue, std::vector{2.5F});
  clrt::Local<int> scratch{64};
  scratch.size = 32;
  program.kernel("add")(queue, {2, 3}, buffer, view, buffer.slice(1), scratch, 1, 2U, 3.0F, 4.0,
                        Pair{5, 6});
  holds<int>(queue, buffer, {21, 10});

  const clrt::Kernel count = program.kernel(std::string_view{"count"});
  count(queue, {2, 3, 4}, buffer);
  count(queue, clrt::Range{7}.in_groups_of(4), buffer);
  count(queue, clrt::Range{8, 7}.in_groups_of(4, 2), buffer);
  count(queue, clrt::Range{8, 8, 8}.in_groups_of(4, 2, 1), buffer);
  are<clrt::Range>(clrt::Range{8}.in_groups_of(4));
  holds<int>(queue, buffer, {21 + 24 + 8 + 64 + 512, 10});
}

/// Four rows, in each layout. From bit 1, `bits` makes row 2 null.
struct Rows {
  explicit Rows(Queue& queue)
      : ints(clrt::upload(queue, std::vector{5, -1, 5, 7})),
        offsets(clrt::upload(queue, std::vector{0, 1, 3, 4, 8})),
        longs(clrt::upload(queue, std::vector<int64_t>{0, 1, 3, 4, 8})),
        text(clrt::upload(queue, std::string{"abcatext"})),
        bits(clrt::upload(queue, std::vector<uint8_t>{0b10110})) {}

  Buffer<int> ints;
  Buffer<int> offsets;
  Buffer<int64_t> longs;
  Buffer<char> text;  // "a", "bc", "a", "text"
  Buffer<uint8_t> bits;
};

void columns(Queue& queue, const Rows& sample) {
  static_assert(std::is_same_v<RowId, uint32_t>);
  static_assert(clrt::no_row == 0xffffffff && clrt::max_rows >= 0xfffffffe);
  using Type = clrt::ColumnType;
  are<Type>(Type::int8, Type::int16, Type::int32, Type::int64, Type::uint8, Type::uint16,
            Type::uint32, Type::uint64, Type::float32, Type::float64, Type::string,
            Type::large_string);

  const auto& [ints, offsets, longs, text, bits] = sample;
  clrt::Validity validity;
  validity.bits = bits;
  validity.offset = 1;
  const clrt::Column numbers = ints;
  const clrt::Column strings{offsets, text};
  const clrt::Column large{longs, text, {bits, 1}};
  is<std::string>(clrt::to_string(numbers.type()), "int32");
  is<size_t>(numbers.size(), 4);
  are<clrt::Column>(numbers.slice(1, 2));
  are<View<const int>>(numbers.values<int>(), strings.offsets());
  are<View<const int64_t>>(large.offsets<int64_t>());
  are<View<const char>>(strings.bytes());
  are<clrt::Validity>(numbers.validity());
  holds<int>(queue, numbers.slice(1, 2).values<int>(), {-1, 5});
  assert(large.type() == Type::large_string && large.validity().offset == 1);

  const Buffer<RowId> rows = clrt::upload(queue, std::vector<RowId>{1, no_row, 0});
  made<int>(queue, clrt::gather(queue, ints, rows), {-1, 0, 5});
  const auto gathered = clrt::gather(queue, strings, rows);
  are<clrt::Column>(gathered);
  holds<int>(queue, gathered.offsets(), {0, 2, 2, 3});
  holds<char>(queue, gathered.bytes(), {'b', 'c', 'a'});

  const std::vector<clrt::NamedInput> inputs{{"a", clrt::Column{ints, validity}},
                                             {"b", std::string{"text"}}};
  made<RowId>(queue, clrt::select(queue, bits), {0});
  made<RowId>(queue, clrt::select(queue, "a > 0", inputs), {0, 3});
  made<RowId>(queue, clrt::select(queue, "a > b", {{"a", ints}, {"b", 5.5F}, {"c", "text"}}), {3});
  made<RowId>(queue,
              clrt::select(queue, "a < 9", {{"a", clrt::Column{ints, clrt::Validity{bits}}}}),
              {1, 2});
}

void groups(Queue& queue, const Rows& sample) {
  const auto& [ints, offsets, longs, text, bits] = sample;
  const clrt::Column numbers = ints;
  const clrt::GroupBy groups{queue, {ints, clrt::Column{offsets, text}}};
  is<size_t>(groups.size(), 3);
  is<size_t>(clrt::GroupBy{queue, ints}.size(), 3);

  // Groups come in no promised order, so each row looks up its own.
  const Buffer<uint32_t> ids = groups.dense_ids(queue);
  const auto by_row = [&](const auto& values) { return clrt::gather(queue, values, ids); };
  are<Buffer<uint32_t>>(groups.first_rows(queue), groups.count(queue), groups.count(queue, ints));
  made<uint32_t>(queue, by_row(groups.first_rows(queue)), {0, 1, 0, 3});
  made<uint32_t>(queue, by_row(groups.count(queue)), {2, 1, 2, 1});
  made<uint32_t>(queue, by_row(groups.count(queue, clrt::Column{longs, text, {bits, 1}})),
                 {1, 1, 1, 1});
  const auto sums = groups.sum(queue, ints);
  const auto least = groups.min(queue, numbers);
  const auto most = groups.max(queue, longs.slice(1));
  are<clrt::Column>(sums, least, most);
  made<int64_t>(queue, by_row(sums.values<int64_t>()), {10, -1, 10, 7});
  made<int>(queue, by_row(least.values<int>()), {5, -1, 5, 7});
  made<int64_t>(queue, by_row(most.values<int64_t>()), {4, 3, 4, 8});
}

using Pairs = std::vector<std::pair<RowId, RowId>>;

/// Probe keys 20, 99, 30 against build keys 30, 20, 10, 20.
const Pairs inner_pairs{{0, 1}, {0, 3}, {2, 0}};
const Pairs left_pairs{{0, 1}, {0, 3}, {1, no_row}, {2, 0}};
const Pairs full_pairs{{0, 1}, {0, 3}, {1, no_row}, {2, 0}, {no_row, 2}};

template <class Result>
Pairs sorted_pairs(Queue& queue, const Result& matches) {
  are<clrt::Matches>(matches);
  const std::vector<RowId> probe = clrt::download(queue, matches.probe_rows);
  const std::vector<RowId> build = clrt::download(queue, matches.build_rows);
  Pairs pairs;
  for (size_t i = 0; i < probe.size(); ++i) pairs.emplace_back(probe[i], build.at(i));
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

void joins(Queue& queue, const Buffer<int>& probe, const Buffer<int>& build) {
  using Kind = clrt::JoinKind;
  are<Kind>(Kind::inner, Kind::left, Kind::right, Kind::full, Kind::semi, Kind::anti);
  const clrt::Column column = probe;
  const clrt::Keys keys{probe, column};
  are<clrt::Keys>(keys.slice(1, 2), clrt::Keys{keys.columns()});
  are<std::vector<clrt::Column>>(keys.columns());
  is<size_t>(keys.size(), 3);
  assert(keys.slice(1, 2).size() == 2 && keys.columns().size() == 2);

  clrt::JoinOptions once;
  once.kind = Kind::left;
  once.ordered = once.nulls_equal = true;
  assert(sorted_pairs(queue, clrt::join(queue, probe, build)) == inner_pairs);
  assert(sorted_pairs(queue, clrt::join(queue, probe, build, {})) == inner_pairs);
  assert(sorted_pairs(queue, clrt::join(queue, column, clrt::Keys{build}, once)) == left_pairs);
  assert(sorted_pairs(queue, clrt::join(queue, {probe, column}, {build, build},
                                        {Kind::left, true, true})) == left_pairs);
  made<RowId>(queue, clrt::join(queue, probe, build, {Kind::anti}).probe_rows, {1});
}

void tables(Queue& queue, const Buffer<int>& probe, const Buffer<int>& build) {
  using Kind = clrt::JoinKind;
  const clrt::Keys keys = probe;
  clrt::TableOptions building;
  building.nulls_equal = true;
  const clrt::LookupTable table{queue, build};
  is<size_t>(table.size(), 4);
  is<size_t>(table.distinct_keys(), 3);
  is<size_t>(clrt::LookupTable{queue, keys, building}.distinct_keys(), 3);
  is<size_t>(clrt::LookupTable{queue, {build, clrt::Column{build}}, {true}}.size(), 4);

  clrt::MatchState state{queue, table};
  clrt::ProbeOptions probing;
  probing.kind = Kind::full;
  probing.ordered = true;
  probing.state = &state;
  assert(sorted_pairs(queue, clrt::Matches{}).empty());
  assert(sorted_pairs(queue, table.probe(queue, probe)) == inner_pairs);
  assert(sorted_pairs(queue, table.probe(queue, keys, probing)) == left_pairs);
  assert(sorted_pairs(queue, table.probe(queue, probe, {Kind::right, true, &state})) ==
         inner_pairs);
  made<RowId>(queue, std::as_const(state).unmatched_rows(queue), {2});

  clrt::MatchCursor cursor = table.probe_in_chunks(queue, probe);
  assert(sorted_pairs(queue, cursor.next(queue, 64)) == inner_pairs);
  is<bool>(std::as_const(cursor).done(), true);
  is<uint64_t>(table.probe_in_chunks(queue, keys, probing).size(), 4);
  is<uint64_t>(table.count(queue, probe), 3);
  is<uint64_t>(table.count(queue, keys, Kind::semi), 2);

  const clrt::Matches room{{queue, 3}, {queue, 3}};
  const Buffer<uint64_t> count{queue, 1};
  const Buffer<uint32_t> overflow{queue, 1};
  is<size_t>(room.size(), 3);
  are<Buffer<uint32_t>>(room.probe_rows, room.build_rows);
  clrt::MatchViews views;
  views.probe_rows = room.probe_rows;
  views.build_rows = room.build_rows;
  views.count = count;
  views.overflow = overflow;
  table.probe_into(queue, probe, views);
  assert(sorted_pairs(queue, room) == inner_pairs);
  holds<uint32_t>(queue, overflow, {0});
  table.probe_into(queue, keys, {room.probe_rows, room.build_rows, count, overflow}, probing);
  holds<uint64_t>(queue, count, {4});
  holds<uint32_t>(queue, overflow, {1});

  made<uint32_t>(queue, table.match_counts(queue, probe), {2, 0, 1});
  made<RowId>(queue, table.first_match(queue, probe), {1, no_row, 0});
  made<uint8_t>(queue, table.contains(queue, probe), {1, 0, 1});
  const clrt::KeyGroups groups = table.groups(queue);
  are<View<const RowId>>(groups.offsets, groups.rows);
  assert(groups.offsets.size() == 4 && groups.rows.size() == 4);

  const clrt::Program program{queue.context(), R"(
    #include <clrt/join/lookup.cl>
    kernel void last(global const uint* table, global uint* row) {
      const clrt_matches found = clrt_find(table, 20);
      *row = found.count ? clrt_matched_row(found, found.count - 1) : CLRT_NO_ROW;
    })"};
  const auto words = table.for_kernels(queue);
  are<Buffer<uint32_t>>(words);
  program.kernel("last")(queue, 1, words, overflow);
  holds<uint32_t>(queue, overflow, {3});
}

void host_columns(Queue& queue) {
  const std::vector<int> ints{5, 6, 7};
  const std::vector<int> offsets{0, 1, 1, 4};
  const uint8_t bit_array[] = {0b1010};
  const uint8_t* bits = bit_array;
  clrt::HostValidity validity;
  validity.bits = bits;
  validity.offset = 1;
  const clrt::HostColumn numbers = ints;
  const clrt::HostColumn strings{offsets, "text"};
  const clrt::HostColumn same{numbers.type(), numbers.size(), numbers.data()};
  const clrt::HostColumn first{strings.type(), 1, strings.data(), strings.bytes(),
                               strings.validity()};
  assert(same.size() == 3 && same.data() == ints.data() && first.bytes()[0] == 't');
  are<clrt::HostColumn>(numbers.slice(1, 2));
  are<clrt::Column>(clrt::borrow(queue, numbers));
  holds<int>(queue, clrt::borrow(queue, numbers.slice(1, 2)).values<int>(), {6, 7});

  const clrt::HostKeys keys{ints, strings};
  are<clrt::HostKeys>(keys.slice(1, 2), clrt::HostKeys(keys.columns()));
  are<std::vector<clrt::HostColumn>>(keys.columns());
  are<clrt::Keys>(clrt::borrow(queue, keys));
  assert(keys.size() == 3 && clrt::borrow(queue, keys.slice(0, 1)).size() == 1);

  const clrt::HostKeys with_nulls{clrt::HostColumn{ints, validity},
                                  clrt::HostColumn{offsets, "text", {bits, 1}}};
  is<uint64_t>(clrt::join(queue, with_nulls, {ints, strings}, nullptr).size, 2);
}

void host_joins(Queue& queue, const std::vector<int>& probe, const std::vector<int>& build,
                const std::atomic<bool>& cancel) {
  Pairs pairs;
  const auto consume = [&](const clrt::Matches& chunk) {
    for (const auto& pair : sorted_pairs(queue, chunk)) pairs.push_back(pair);
  };
  double done = 0;
  clrt::HostJoinOptions options;
  options.kind = clrt::JoinKind::left;
  options.ordered = options.nulls_equal = true;
  options.chunk_size = 2;
  options.cancel = &cancel;
  options.progress = [&](double share) { done = share; };

  const clrt::HostJoinResult result = clrt::join(queue, probe, build, nullptr);
  is<uint64_t>(result.size, 3);
  is<bool>(result.cancelled, false);
  clrt::join(queue, probe, clrt::HostColumn{build}, consume);
  std::sort(pairs.begin(), pairs.end());
  assert(std::exchange(pairs, {}) == inner_pairs);
  const clrt::HostKeys keys{probe, probe};
  clrt::join(queue, keys, {build, build}, consume, options);
  assert(std::exchange(pairs, {}) == left_pairs && done == 1);
  clrt::join(queue, keys, clrt::HostKeys{build, build}, consume,
             {clrt::JoinKind::full, true, true, 1024, &cancel, [](double) {}});
  assert(pairs == full_pairs);
}

void loops(Queue& queue, const std::atomic<bool>& cancel) {
  const clrt::Program program{queue.context(), R"(
    #include <clrt/flow/step.cl>
    kernel void halve(CLRT_STEP, global int* n, global float* record, ulong record_offset) {
      CLRT_STEP_GUARD;
      record[record_offset] = *n /= 2;
      if (*n == 1) clrt_stop();
    }
    kernel void add(CLRT_FUSED_STEPS, global int* n) {
      CLRT_EACH_STEP {
        *n += clrt_step;
        if (clrt_step == 4) clrt_stop();
      }
    })"};
  const clrt::Kernel halve = program.kernel("halve");
  const clrt::Kernel add = program.kernel("add");
  const Buffer<int> buffer = clrt::upload(queue, std::vector{20});

  std::vector<float> records;
  std::vector<int> copies;
  const clrt::StepLog<float>::Reader read_record = [&](uint64_t, const float& record) {
    records.push_back(record);
  };
  const clrt::Snapshots<int>::Reader read_snapshot = [&](uint64_t, const int* elements) {
    copies.push_back(*elements);
  };
  clrt::StepLog<float> log{queue, read_record};
  clrt::Snapshots<int> snapshots{queue, buffer.size(), 2, read_snapshot};
  const auto body = [&](clrt::Step step) {
    const View<float> record = log.record(step);
    halve(queue, 1, step, buffer, record);
    snapshots.take(step, buffer);
    are<uint64_t>(step.index());
  };

  using End = clrt::LoopEnd;
  are<End>(End::stopped, End::step_limit, End::timeout, End::cancelled);
  const clrt::LoopResult result = clrt::run_until(queue, 100, body);
  is<End>(result.end, End::stopped);
  is<uint64_t>(result.steps, 4);
  is<bool>(result.stopped(), true);
  is<std::vector<float>>(records, {10, 5, 2, 1});
  is<std::vector<int>>(copies, {5, 1});

  uint64_t reported = 0;
  clrt::LoopOptions options;
  options.timeout = 600s;
  options.cancel = &cancel;
  options.progress = [&](uint64_t steps) { reported = steps; };
  options.wait = clrt::Wait::sleep;
  assert(clrt::run_until(queue, 3, body, options).end == End::step_limit && reported == 3);

  const auto fused = [&](clrt::Step steps) { add(queue, 1, steps, buffer); };
  are<clrt::LoopResult>(
      clrt::run_fused(queue, 100, fused),
      clrt::run_fused(queue, 3, fused, {600000ms, &cancel, [](uint64_t) {}, clrt::Wait::driver}));
  holds<int>(queue, buffer, {10 + 3});
}

void streams(Queue& queue) {
  const clrt::Program program{queue.context(), R"(
    kernel void add_place(global const int* in, global float* out, ulong first) {
      const size_t i = get_global_id(0);
      out[i] = in[i] + first + i;
    })"};
  const auto process = [&](const View<const int>& in, const View<float>& out, size_t first) {
    program.kernel("add_place")(queue, in.size(), in, out, first);
  };
  const std::vector<int> input{10, 20, 30};
  clrt::PinnedBuffer<float> output{queue.context(), 3};
  const auto check_and_clear = [&] {
    is<std::vector<float>>(std::vector(output.begin(), output.end()), {10, 21, 32});
    std::fill(output.begin(), output.end(), 0.0F);
  };
  clrt::StreamOptions options;
  options.chunk_size = 2;
  options.chunks_in_flight = 2;
  clrt::stream(queue, input, output, process);
  check_and_clear();
  clrt::stream(queue, input, output, process, options);
  check_and_clear();
  clrt::stream(queue, input, output, process, {1024, 2});
  check_and_clear();
}

template <class T>
bool near(T value, double expected) {
  return std::abs(value - expected) < 1e-4;
}

template <class T>
void expressions(Queue& queue, const clrt::CsrMatrix<T>& a) {
  const Buffer<T> x = clrt::upload(queue, std::vector<T>{3, 4});
  const Buffer<T> y = clrt::upload(queue, std::vector<T>{1, 2});
  const clrt::Scalar<T> s{queue};
  is<T>(s.read(queue), 0);
  is<T>(clrt::Scalar<T>{queue, 1}.read(queue), 1);

  const clrt::Expression e = s;
  are<clrt::Expression>(e + 1, 1 - s, s * s, e / 2.0, -s, sqrt(s), clrt::sqrt(e), clrt::dot(x, y),
                        clrt::nrm2(x));
  are<clrt::Condition>((e < 1), (s <= e), (1 > s), (s >= 1), !(e < 1));
  const clrt::Statement statement = clrt::set(y.slice(0, 1), 1);
  const clrt::Statements then = {statement, set(s, dot(x, y)), stop_if(nrm2(x) < 1e-8)};
  const auto step = [&](const auto& work) {
    return clrt::run_until(queue, 1, [&](clrt::Step) { work(); }).stopped();
  };
  assert(!step([&] { clrt::evaluate(queue, then); }));
  is<T>(s.read(queue), 11);
  assert(step([&] {
    clrt::evaluate(queue, {clrt::set(s, sqrt(e - 7) * -(1 - s) / 10.0), clrt::stop_if(s > 1)});
  }));
  assert(near(s.read(queue), 2));

  clrt::evaluate(queue, {clrt::set(s, 2)});
  clrt::axpy(queue, 2, x, y);
  holds<T>(queue, y, {7, 10});
  clrt::axpy(queue, -s, x, y, {clrt::set(s, s * s)});
  holds<T>(queue, y, {1, 2});
  clrt::scale(queue, s, x);
  holds<T>(queue, x, {12, 16});
  assert(!step([&] { clrt::scale(queue, 1 / s, x, then); }));
  assert(near(s.read(queue), 11));
  clrt::multiply(queue, a, x, y);
  assert(near(clrt::download(queue, y)[1], 11));
  assert(!step([&] { clrt::multiply(queue, a, x, y, then); }));
  assert(near(clrt::download(queue, y)[0], 1));
}

template <class T>
void solvers(Queue& queue, const std::atomic<bool>& cancel) {
  using Matrix = clrt::CsrMatrix<T>;
  using Ints = std::vector<int>;
  using Sizes = std::vector<size_t>;
  const std::vector<T> values{2, 1, 1, 2};
  const Matrix a = Matrix::from_csr(queue, 2, 2, Sizes{0, 2, 4}, Ints{0, 1, 0, 1}, values);
  const Buffer<T> x{queue, a.columns()};
  const Buffer<T> y{queue, a.rows()};
  for (const Matrix& same :
       {Matrix::from_csr(queue, 2, 2, Ints{1, 3, 5}, Ints{1, 2, 1, 2}, values,
                         clrt::IndexBase::one),
        Matrix::from_triplets(queue, 2, 2, Ints{0, 0, 1, 1}, Ints{0, 1, 0, 1}, values),
        Matrix::from_triplets(queue, 2, 2, Sizes{0, 0, 1, 1}, Sizes{0, 1, 0, 1}, values,
                              clrt::IndexBase::zero)}) {
    clrt::upload(queue, std::vector<T>{3, 4}, x);
    clrt::multiply(queue, same, x, y);
    holds<T>(queue, y, {10, 11});
  }
  expressions(queue, a);

  using End = clrt::SolveEnd;
  are<End>(End::converged, End::stagnated, End::breakdown, End::step_limit, End::timeout,
           End::cancelled);
  const auto check_and_clear = [&](const clrt::SolveResult& result) {
    is<End>(result.end, End::converged);
    is<bool>(result.converged(), true);
    are<uint64_t>(result.steps);
    are<double>(result.residual);
    are<std::vector<double>>(result.history);
    assert(result.steps >= 2 && !result.history.empty() && result.residual <= 1e-5);
    const std::vector<T> solution = clrt::download(queue, x);
    assert(near(solution[0], 3) && near(solution[1], 4));
    clrt::fill(queue, x, 0);
  };
  clrt::SolveOptions options;
  options.tolerance = 1e-6;
  options.max_steps = 100;
  options.preconditioner = clrt::Preconditioner::jacobi;
  options.timeout = 600s;
  options.cancel = &cancel;
  options.progress = [](uint64_t, double) {};
  options.wait = clrt::Wait::sleep;
  clrt::fill(queue, x, 0);
  check_and_clear(clrt::conjugate_gradients(queue, a, y, x));
  check_and_clear(clrt::conjugate_gradients(queue, a, y, x, options));
  check_and_clear(clrt::conjugate_gradients(queue, a, y, x,
                                            {1e-6, 100, clrt::Preconditioner::none, 600s, &cancel,
                                             [](uint64_t, double) {}, clrt::Wait::sleep}));
}

/// An exported array, as a stream of one chunk.
struct Exported {
  ArrowArrayStream stream() {
    ArrowArrayStream result{};
    result.private_data = this;
    result.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      *out = std::exchange(static_cast<Exported*>(self->private_data)->schema, {});
      return 0;
    };
    result.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      *out = std::exchange(static_cast<Exported*>(self->private_data)->array, {});
      return 0;
    };
    result.get_last_error = [](ArrowArrayStream*) { return ""; };
    result.release = [](ArrowArrayStream* self) { self->release = nullptr; };
    return result;
  }

  ArrowSchema schema{};
  ArrowArray array{};
};

void arrow(Queue& queue, const clrt::Column& probe_keys, const clrt::Column& build_keys) {
  static_assert(
      (ARROW_FLAG_DICTIONARY_ORDERED | ARROW_FLAG_NULLABLE | ARROW_FLAG_MAP_KEYS_SORTED) == 7);
  Exported exported;
  ArrowSchema& schema = exported.schema;
  ArrowArray& array = exported.array;
  clrt::export_column(queue, probe_keys, &schema, &array);
  const clrt::ArrowColumn probe{&schema, &array};
  is<size_t>(probe.size(), 3);
  are<clrt::HostColumn>(probe.host());
  clrt::export_column(queue, build_keys, probe, &schema, &array);
  const clrt::ArrowColumn build{&schema, &array};
  holds<int>(queue, clrt::borrow(queue, build.host()).values<int>(), {30, 20, 10, 20});

  using Types = clrt::ArrowKeyTypes;
  const Types types = Types::of_table({build});
  are<Types>(Types::of_table({build, build}, {true}), Types::of_join({probe}, {build}),
             Types::of_join({probe}, {build}, {true}));
  const clrt::ArrowKeys keys{{probe}, types};
  const clrt::ArrowKeys others{{build}, types};
  are<clrt::HostKeys>(keys.host());
  is<uint64_t>(clrt::join(queue, keys.host(), others.host(), nullptr).size, 3);

  const auto take_probe_rows = [&] {
    ArrowArrayStream stream = exported.stream();
    const clrt::ArrowColumn rows = clrt::ArrowColumn{&stream}.field("probe_row");
    auto values = clrt::download(queue, clrt::borrow(queue, rows.host()).values<RowId>());
    std::sort(values.begin(), values.end());
    return values;
  };
  are<clrt::HostJoinResult>(clrt::join(queue, {probe}, {build}, &schema, &array));
  is<std::vector<RowId>>(take_probe_rows(), {0, 0, 2});
  clrt::join(queue, {probe, probe}, {build, build}, &schema, &array, {clrt::JoinKind::left});
  is<std::vector<RowId>>(take_probe_rows(), {0, 0, 1, 2});
  const clrt::Matches matches = clrt::join(queue, probe_keys, build_keys);
  clrt::export_matches(queue, matches, clrt::JoinKind::inner, &schema, &array);
  is<std::vector<RowId>>(take_probe_rows(), {0, 0, 2});
}

}  // namespace app
// NOLINTEND(performance-unnecessary-copy-initialization)

int main() {  // NOLINT(bugprone-exception-escape): an exception fails the test
  const clrt::Context context;
  clrt::Queue queue{context};
  const std::atomic<bool> cancel{false};
  app::devices(context);
  app::contexts(context);
  app::errors();
  app::queues(context);
  app::views(queue);
  app::transfers(queue);
  app::moves(queue);
  app::kernels(queue);

  const app::Rows rows{queue};
  app::columns(queue, rows);
  app::groups(queue, rows);

  const std::vector probe{20, 99, 30};
  const std::vector build{30, 20, 10, 20};
  const auto probe_keys = clrt::upload(queue, probe);
  const auto build_keys = clrt::upload(queue, build);
  app::joins(queue, probe_keys, build_keys);
  app::tables(queue, probe_keys, build_keys);
  app::host_columns(queue);
  app::host_joins(queue, probe, build, cancel);
  app::arrow(queue, probe_keys, build_keys);

  app::loops(queue, cancel);
  app::streams(queue);
  app::solvers<float>(queue, cancel);
  app::solvers<double>(queue, cancel);
}
