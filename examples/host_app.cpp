// A CLHPP program that has its own context, queue and buffers, and lets libclrt join them where
// they lie. Its own kernel then reads the pairs, also in place.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <clrt/clrt.hpp>
#include <iostream>
#include <vector>

constexpr const char* source = R"(
kernel void add_prices(global const uint* product_rows, global const int* prices, global int* sum) {
  atomic_add(sum, prices[product_rows[get_global_id(0)]]);
})";

int main() try {
  // The app as it was.
  const cl::Device device{clrt::find_device().native, /*retainObject=*/true};
  const cl::Context app{device};
  cl::CommandQueue app_queue{app, device};
  const auto to_device = [&](std::vector<int> values) {
    return cl::Buffer{app_queue, values.begin(), values.end(), /*readOnly=*/false};
  };
  const cl::Buffer products = to_device({11, 22, 33});
  const cl::Buffer prices = to_device({100, 20, 3});
  const cl::Buffer orders = to_device({33, 11, 44, 33, 22});
  const cl::Buffer sum = to_device({0});
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer> add_prices{
      cl::Program{app, source, /*build=*/true}, "add_prices"};

  // The join. Sharing one in-order queue orders the app's commands and ours.
  cl::Buffer product_rows;
  std::size_t pairs = 0;
  clrt::Counters used;
  {
    const clrt::Context context{app(), device()};
    clrt::Queue queue{context, app_queue()};
    const clrt::LookupTable table{queue, clrt::View<const int>{context, products()}};
    const clrt::Matches matches = table.probe(queue, clrt::View<const int>{context, orders()});
    product_rows = cl::Buffer{matches.build_rows.native(), /*retainObject=*/true};
    pairs = matches.size();
    used = context.counters();
  }

  // The app goes on, and keeps the result after libclrt is gone.
  add_prices(cl::EnqueueArgs{app_queue, cl::NDRange{pairs}}, product_rows, prices, sum);
  int total = 0;
  app_queue.enqueueReadBuffer(sum, CL_TRUE, 0, sizeof total, &total);
  std::cout << pairs << " orders come to " << total << "; libclrt uploaded " << used.upload_bytes
            << " bytes\n";
  return pairs == 4 && total == 126 && used.upload_bytes == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
