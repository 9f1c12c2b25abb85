#include "join_data.hpp"

#include "random_source.hpp"

namespace bench {
namespace {

constexpr std::size_t hot_probes = 4;

constexpr const char* join_data_source = R"(
#define NO_ROW 0xffffffffu
#define PLAIN_ROWS (DISTINCT * ROWS_PER_KEY)
#define IDS (DISTINCT * PROBES_PER_MATCH)
#define HOT_ID IDS

// Ids below DISTINCT are on the build side, and so is HOT_ID.
KEY key_of(ulong seed, ulong id) {
  const ulong number = seed % 1000000 + id;
  const ulong swapped = upsample((uint)(number / 2), (uint)(number / 2) | 1u << 31);
  switch (PATTERN) {
    case 0: return (KEY)scramble(seed, id, 8 * sizeof(KEY));
    case 1: return (KEY)number;
    case 2: return (KEY)(number << 12);
    case 3: return (KEY)(number << 37);
    case 4: return (KEY)(number * 0x100000001ul << 5);
    default: return (KEY)rotate(swapped, number % 2 * 32);
  }
}

// A plain build row's id is this modulo DISTINCT, and the quotient says which of the key's rows it
// is. The hot key's rows have the highest tickets.
ulong ticket_of(ulong seed, ulong row) { return shuffle(~seed, row, PLAIN_ROWS + HOT_ROWS); }

ulong probe_id(ulong seed, ulong row) {
  if (row < HOT_PROBES) return HOT_ID;
  const ulong random = random_at(seed * 3, row);
#if ZIPF
  // The k-th harmonic number is close to log(k + 1/2) plus Euler's constant.
  const double gamma = 0.5772156649;
  const double rank = round(exp(random * 0x1p-64 * (log((double)IDS) + gamma) - gamma));
  return clamp((ulong)rank, 1ul, IDS) - 1;
#else
  return ASCENDING ? row * IDS / PROBE_ROWS : mul_hi(random, IDS);
#endif
}

bool matches(ulong id) { return id < DISTINCT || id == HOT_ID; }

kernel void draw_build(ulong seed, global KEY* keys) {
  const ulong row = get_global_id(0);
  if (row >= PLAIN_ROWS + HOT_ROWS) return;
  const ulong ticket = ticket_of(seed, row);
  keys[row] = key_of(seed, ticket < PLAIN_ROWS ? ticket % DISTINCT : HOT_ID);
}

kernel void draw_probe(ulong seed, global KEY* keys, global uint* matching) {
  local uint in_group;
  if (get_local_id(0) == 0) in_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong row = get_global_id(0);
  if (row < PROBE_ROWS) {
    const ulong id = probe_id(seed, row);
    keys[row] = key_of(seed, id);
    if (matches(id)) atomic_inc(&in_group);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(matching, in_group);
}

kernel void make_misses_null(ulong seed, global KEY* keys, global uchar* bits) {
  const ulong first = 8 * get_global_id(0);
  uchar valid = 0;
  for (ulong row = first; row < min(first + 8, PROBE_ROWS); ++row) {
    const bool matched = matches(probe_id(seed, row));
    valid |= matched << (row - first);
    if (!matched) keys[row] = key_of(seed, 0);
  }
  if (first < PROBE_ROWS) bits[first / 8] = valid;
}

// `seen` has a bit for each pair that there can be. A probe row without a build row is right if
// whether it matches is `lone_rows_match`.
kernel void check_pairs(ulong seed, global const KEY* build, global const KEY* probe,
                        global const uint* probe_rows, global const uint* build_rows, ulong pairs,
                        int lone_rows_match, global uint* seen, global uint* wrong) {
  if (get_global_id(0) >= pairs) return;
  const ulong p = probe_rows[get_global_id(0)];
  const ulong b = build_rows ? build_rows[get_global_id(0)] : NO_ROW;
  const bool right = p < PROBE_ROWS && (b == NO_ROW ? matches(probe_id(seed, p)) == lone_rows_match
                                                    : b < PLAIN_ROWS + HOT_ROWS && probe[p] == build[b]);
  if (right) {
    const ulong ticket = b == NO_ROW || ROWS_PER_KEY + HOT_ROWS == 1 ? 0 : ticket_of(seed, b);
    const ulong bit = ticket < PLAIN_ROWS ? p * ROWS_PER_KEY + ticket / DISTINCT
                                          : PROBE_ROWS * ROWS_PER_KEY + p * HOT_ROWS + ticket - PLAIN_ROWS;
    if (!(atomic_or(&seen[bit / 32], 1u << bit % 32) >> bit % 32 & 1)) return;
  }
  atomic_xchg(wrong, 1);
}
)";

clrt::Range cover_rows(std::size_t size) { return clrt::Range{size}.in_groups_of(256); }

clrt::BuildOptions options_for(const Workload& workload, std::size_t key_bytes) {
  const auto wide = [](std::size_t number) { return std::to_string(number) + "ul"; };
  return clrt::BuildOptions{}
      .flag("-w")
      .define("KEY", key_bytes == 4 ? "uint" : "ulong")
      .define("PATTERN", static_cast<int>(workload.pattern))
      .define("ZIPF", workload.demand == Demand::zipf)
      .define("ASCENDING", workload.demand == Demand::ascending)
      .define("DISTINCT", wide(workload.distinct_keys))
      .define("ROWS_PER_KEY", wide(workload.rows_per_key))
      .define("PROBE_ROWS", wide(workload.probe_rows))
      .define("PROBES_PER_MATCH", workload.probes_per_match)
      .define("HOT_ROWS", wide(workload.hot_rows))
      .define("HOT_PROBES", workload.hot_rows != 0 ? hot_probes : 0);
}

}  // namespace

Workload Workload::scaled(const Run& run) const {
  Workload result = *this;
  result.distinct_keys = run.scaled(distinct_keys);
  result.probe_rows = run.scaled(probe_rows);
  if (hot_rows != 0) result.hot_rows = run.scaled(hot_rows);
  return result;
}

template <class Key>
JoinData<Key>::JoinData(Run& run, const Workload& workload)
    : build(run.queue, workload.distinct_keys * workload.rows_per_key + workload.hot_rows),
      probe(run.queue, workload.probe_rows),
      run_(run),
      workload_(workload),
      program_(run.context, random_source + join_data_source, options_for(workload, sizeof(Key))),
      seen_(
          run.queue,
          (workload.probe_rows * workload.rows_per_key + hot_probes * workload.hot_rows) / 32 + 1),
      counter_(run.queue, 1) {}

template <class Key>
void JoinData<Key>::draw() {
  clrt::Queue& queue = run_.queue;
  seed_ = run_.seed();
  clrt::fill(queue, counter_, 0);
  program_.kernel("draw_build")(queue, cover_rows(build.size()), seed_, build);
  program_.kernel("draw_probe")(queue, cover_rows(probe.size()), seed_, probe, counter_);
  matched_rows_ = clrt::download(queue, counter_).front();
  const std::size_t hot = workload_.hot_rows != 0 ? hot_probes : 0;
  pairs_ = (matched_rows_ - hot) * workload_.rows_per_key + hot * workload_.hot_rows;
}

template <class Key>
clrt::Validity JoinData<Key>::make_misses_null() {
  const clrt::Buffer<std::uint8_t> bits{run_.queue, (probe.size() + 7) / 8};
  program_.kernel("make_misses_null")(run_.queue, cover_rows(bits.size()), seed_, probe, bits);
  return {bits};
}

template <class Key>
void JoinData<Key>::check(const clrt::Matches& matches, clrt::JoinKind kind) {
  using enum clrt::JoinKind;
  clrt::Queue& queue = run_.queue;
  const bool has_build_rows = kind == inner || kind == left;
  const std::uint64_t expected = (has_build_rows ? pairs_ : 0) +
                                 (kind == semi ? matched_rows_ : 0) +
                                 (kind == left || kind == anti ? probe.size() - matched_rows_ : 0);
  verify(matches.size() == expected && matches.build_rows.size() == (has_build_rows ? expected : 0),
         std::to_string(matches.size()) + " pairs instead of " + std::to_string(expected));
  clrt::fill(queue, seen_, 0);
  clrt::fill(queue, counter_, 0);
  const int lone_rows_match = kind == inner ? -1 : static_cast<int>(kind == semi);
  program_.kernel("check_pairs")(queue, cover_rows(expected), seed_, build, probe,
                                 matches.probe_rows, matches.build_rows, expected, lone_rows_match,
                                 seen_, counter_);
  verify(clrt::download(queue, counter_).front() == 0, "a pair is wrong or repeated");
}

template <class Key>
clrt::Column spelled(Run& run, const clrt::View<const Key>& keys) {
  constexpr const char* source = R"(
    kernel void spell(global const KEY* keys, ulong size, global int* offsets, global char* bytes) {
      const ulong row = get_global_id(0);
      if (row <= size) offsets[row] = 16 * row;
      for (uint i = 0; row < size && i < 16; ++i)
        bytes[16 * row + i] = 'a' + ((ulong)keys[row] >> 4 * i & 15);
    })";
  const clrt::Buffer<std::int32_t> offsets{run.queue, keys.size() + 1};
  const clrt::Buffer<char> bytes{run.queue, 16 * keys.size()};
  clrt::Program{run.context, source,
                clrt::BuildOptions{}.define("KEY", sizeof(Key) == 4 ? "uint" : "ulong")}
      .kernel("spell")(run.queue, clrt::Range{offsets.size()}.in_groups_of(256), keys, keys.size(),
                       offsets, bytes);
  return {offsets, bytes};
}

template class JoinData<std::uint32_t>;
template class JoinData<std::uint64_t>;
template clrt::Column spelled(Run&, const clrt::View<const std::uint32_t>&);
template clrt::Column spelled(Run&, const clrt::View<const std::uint64_t>&);

}  // namespace bench
