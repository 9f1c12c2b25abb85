// A simulation chooses its own time step on the device, and the host wants the time of every step.
#include <chrono>
#include <clrt/clrt.hpp>
#include <cstdint>
#include <iostream>
#include <vector>

constexpr const char* source = R"(
#include <clrt/flow/step.cl>

typedef struct { float time, height, speed; } Ball;

// A ball falls through air, in steps that shrink as it speeds up. Returns whether it has landed.
bool fall(global Ball* ball) {
  const float dt = 0.01f / (1 + ball->speed);
  ball->speed += dt * (9.81f - 0.02f * ball->speed * ball->speed);
  ball->height -= dt * ball->speed;
  ball->time += dt;
  return ball->height <= 0;
}

kernel void advance(global Ball* ball) { fall(ball); }

kernel void advance_logged(CLRT_STEP, global Ball* ball, global float* time, ulong time_offset) {
  CLRT_STEP_GUARD;
  if (fall(ball)) clrt_stop();
  time[time_offset] = ball->time;
})";

struct Ball {
  float time = 0;
  float height = 100;
  float speed = 0;
};

int main() try {
  using Clock = std::chrono::steady_clock;
  const clrt::Context context;
  clrt::Queue queue{context};
  const clrt::Program program{context, source};
  const auto report = [](const char* name, const std::vector<float>& times,
                         Clock::time_point start) {
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
    std::cout << name << ": " << times.size() << " times, the last " << times.back() << " s, in "
              << elapsed.count() << " ms\n";
  };

  // The naive way: a blocking copy after each step.
  const clrt::Kernel advance = program.kernel("advance");
  std::vector<Ball> host(1);
  auto ball = clrt::upload(queue, host);
  std::vector<float> copied;
  auto start = Clock::now();
  while (host[0].height > 0) {
    advance(queue, 1, ball);
    clrt::download(queue, ball, host);
    copied.push_back(host[0].time);
  }
  report("blocking copy", copied, start);

  // Ours: each step writes its time into the log, and the whole state comes out now and then.
  const clrt::Kernel advance_logged = program.kernel("advance_logged");
  ball = clrt::upload(queue, std::vector<Ball>(1));
  std::vector<float> logged;
  clrt::StepLog<float> log{queue, [&](std::uint64_t, float time) { logged.push_back(time); }};
  clrt::Snapshots<Ball> snapshots{queue, 1, 2500, [](std::uint64_t step, const Ball* state) {
                                    std::cout << "  step " << step << ": height " << state->height
                                              << " m\n";
                                  }};
  start = Clock::now();
  clrt::run_until(queue, 1'000'000, [&](clrt::Step step) {
    advance_logged(queue, 1, step, ball, log.record(step));
    snapshots.take(step, ball);
  });
  report("step log", logged, start);
  return logged == copied ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
