#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <regex>
#include <sstream>

#include "runtime/trace/trace_file.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

struct Span {
  std::string name;
  int track;
  double start;
  double duration;
  std::size_t bytes;
};

std::string read_file(const std::string& path) {
  std::stringstream text;
  text << std::ifstream{path}.rdbuf();
  return text.str();
}

std::vector<Span> read_spans(const std::string& path) {
  const std::regex pattern{
      R"re(\{"pid":1,"ph":"X","name":"(\w+)","tid":(\d+),"ts":([\d.]+),"dur":([\d.]+),"args":\{"bytes":(\d+)\}\},?)re"};
  std::vector<Span> spans;
  std::ifstream file{path};
  std::smatch match;
  for (std::string line; std::getline(file, line);) {
    if (!std::regex_match(line, match, pattern)) continue;
    spans.push_back({match[1], std::stoi(match[2]), std::stod(match[3]), std::stod(match[4]),
                     std::stoul(match[5])});
  }
  return spans;
}

class TraceTest : public testing::Test {
 protected:
  TemporaryDirectory directory;
  std::string path = directory / "trace.json";
};

TEST_F(TraceTest, HasATrackForEachQueueAndASummary) {
  {
    const Context context{{.trace_file = path}};
    Queue first{context};
    Queue second{context};
    const Kernel twice =
        Program{context, "kernel void twice(global int* x) { *x *= 2; }"}.kernel("twice");
    const auto data = upload(first, std::vector(25, 1));
    for (int i = 0; i < 3; ++i) twice(second, 1, data);
    EXPECT_EQ(download(first, data).front(), 8);
    EXPECT_THAT(context.trace_summary(), testing::ContainsRegex(" 3 +[0-9.]+ +0  twice"));
    EXPECT_THAT(context.trace_summary(), testing::ContainsRegex(" 1 +[0-9.]+ +100  upload"));
  }
  std::vector<Span> spans = read_spans(path);
  std::ranges::sort(spans, {}, &Span::start);
  std::string story;
  for (const Span& span : spans) story += span.name + std::to_string(span.track) + ' ';
  EXPECT_EQ(story, "upload1 twice2 twice2 twice2 download1 ");
  EXPECT_THAT(read_file(path), testing::StartsWith("[\n{"));
  EXPECT_THAT(read_file(path), testing::EndsWith("}\n]\n"));
}

TEST_F(TraceTest, IsWrittenAsItGoes) {
  Queue queue{Context{{.trace_file = path}}};
  const Buffer<int> data{queue, 4};
  for (int i = 0; i < 2000; ++i) {
    fill(queue, data, i);
    if (i % 100 == 0) queue.finish();
  }
  EXPECT_GT(read_spans(path).size(), 1500U);
}

TEST_F(TraceTest, NeverOverwritesAnother) {
  const Context first{{.trace_file = path}};
  EXPECT_EQ(first.trace_file(), path);
  EXPECT_EQ(Context{{.trace_file = path}}.trace_file(), directory / "trace.1.json");
  EXPECT_EQ(Context{{.trace_file = path}}.trace_file(), directory / "trace.2.json");
}

TEST_F(TraceTest, AnAdoptedQueueWithoutProfilingGetsHostTimes) {
  {
    const Context context{{.trace_file = path}};
    cl_command_queue native =
        clCreateCommandQueue(context.native(), context.device().native, 0, nullptr);
    Queue queue{context, native};
    clReleaseCommandQueue(native);
    upload(queue, counting(10));
  }
  ASSERT_EQ(read_spans(path).size(), 1U);
  EXPECT_EQ(read_spans(path)[0].bytes, 40U);
  EXPECT_GT(read_spans(path)[0].duration, 0);
  EXPECT_THAT(read_file(path), mentions("queue 1 (host times)"));
}

TEST_F(TraceTest, AForkedChildWritesNothingOfItsParents) {
  {
    detail::TraceFile file{path};
    file.add_span(1, "once", 0, 1, 0);
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) _exit(std::fflush(nullptr));  // what exit() does to open files
    waitpid(child, nullptr, 0);
  }
  EXPECT_EQ(read_spans(path).size(), 1U);
}

TEST_F(TraceTest, NamesStayText) {
  detail::TraceFile{path}.name_process("a\"b\\c\n");
  EXPECT_THAT(read_file(path), mentions(R"({"name":"a\u0022b\u005cc\u000a"})"));
}

TEST_F(TraceTest, APathThatCannotBeWrittenIsAnError) {
  EXPECT_THAT(
      error_of<InvalidArgument>([&] { Context{{.trace_file = directory / "no/trace.json"}}; }),
      mentions("no/trace.json", "No such file"));
}

TEST_F(DeviceTest, WithoutATraceNoQueueIsProfiled) {
  cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
  clGetCommandQueueInfo(queue.native(), CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                        nullptr);
  EXPECT_EQ(properties, 0U);
  EXPECT_THAT(error_of<InvalidArgument>([&] { context.trace_summary(); }), mentions("CLRT_TRACE"));
}

}  // namespace
}  // namespace clrt::test
