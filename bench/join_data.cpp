#include "join_data.hpp"

#include "random_source.hpp"

namespace bench {
namespace {

constexpr const char* source = R"(
// Ids below DISTINCT are on the build side.
KEY key_of(ulong seed, ulong id) {
  return CONSECUTIVE ? (KEY)(seed % 1000000 + id) : (KEY)scramble(seed, id, 8 * sizeof(KEY));
}

// A build row's id is this modulo DISTINCT, and the quotient says which of the key's rows it is.
ulong ticket_of(ulong seed, ulong row) { return shuffle(~seed, row, DISTINCT * ROWS_PER_KEY); }

kernel void draw_build(ulong seed, global KEY* keys) {
  const ulong row = get_global_id(0);
  if (row < DISTINCT * ROWS_PER_KEY) keys[row] = key_of(seed, ticket_of(seed, row) % DISTINCT);
}

kernel void draw_probe(ulong seed, global KEY* keys, global uint* matching) {
  local uint in_group;
  if (get_local_id(0) == 0) in_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong row = get_global_id(0);
  if (row < PROBE_ROWS) {
    const ulong id = mul_hi(random_at(seed * 3, row), (ulong)DISTINCT * PROBES_PER_MATCH);
    keys[row] = key_of(seed, id);
    if (id < DISTINCT) atomic_inc(&in_group);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(matching, in_group);
}

// `seen` has a bit for each pair that can match.
kernel void check_pairs(ulong seed, global const KEY* build, global const KEY* probe,
                        global const uint* probe_rows, global const uint* build_rows, ulong pairs,
                        global uint* seen, global uint* wrong) {
  if (get_global_id(0) >= pairs) return;
  const ulong p = probe_rows[get_global_id(0)];
  const ulong b = build_rows[get_global_id(0)];
  if (p < PROBE_ROWS && b < DISTINCT * ROWS_PER_KEY && probe[p] == build[b]) {
    const ulong bit = p * ROWS_PER_KEY + (ROWS_PER_KEY == 1 ? 0 : ticket_of(seed, b) / DISTINCT);
    if (!(atomic_or(&seen[bit / 32], 1u << bit % 32) >> bit % 32 & 1)) return;
  }
  atomic_xchg(wrong, 1);
}
)";

clrt::Range cover(std::size_t size) { return clrt::Range{size}.in_groups_of(256); }

}  // namespace

template <class Key>
JoinData<Key>::JoinData(Run& run, const Workload& workload)
    : build(run.queue, workload.distinct_keys * workload.rows_per_key),
      probe(run.queue, workload.probe_rows),
      run_(run),
      workload_(workload),
      program_(run.context, random_source + source,
               clrt::BuildOptions{}
                   .define("KEY", sizeof(Key) == 4 ? "uint" : "ulong")
                   .define("CONSECUTIVE", workload.consecutive)
                   .define("DISTINCT", std::to_string(workload.distinct_keys) + "ul")
                   .define("ROWS_PER_KEY", workload.rows_per_key)
                   .define("PROBE_ROWS", workload.probe_rows)
                   .define("PROBES_PER_MATCH", workload.probes_per_match)),
      seen_(run.queue, workload.probe_rows * workload.rows_per_key / 32 + 1),
      counter_(run.queue, 1) {}

template <class Key>
void JoinData<Key>::draw() {
  clrt::Queue& queue = run_.queue;
  seed_ = run_.seed();
  clrt::fill(queue, counter_, 0);
  program_.kernel("draw_build")(queue, cover(build.size()), seed_, build);
  program_.kernel("draw_probe")(queue, cover(probe.size()), seed_, probe, counter_);
  pairs_ = clrt::download(queue, counter_).front() * workload_.rows_per_key;
}

template <class Key>
void JoinData<Key>::check(const clrt::Matches& matches) {
  clrt::Queue& queue = run_.queue;
  verify(matches.size() == pairs_,
         std::to_string(matches.size()) + " pairs instead of " + std::to_string(pairs_));
  clrt::fill(queue, seen_, 0);
  clrt::fill(queue, counter_, 0);
  program_.kernel("check_pairs")(queue, cover(pairs_), seed_, build, probe, matches.probe_rows,
                                 matches.build_rows, pairs_, seen_, counter_);
  verify(clrt::download(queue, counter_).front() == 0, "a pair is wrong or repeated");
}

template class JoinData<std::uint32_t>;
template class JoinData<std::uint64_t>;

}  // namespace bench
