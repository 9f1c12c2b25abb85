// A stand-in for CUDA's driver, and for the extensions of NVIDIA's OpenCL on top of the real
// device. The linker sends libclrt's calls of dlopen, dlsym and two OpenCL functions here. One
// thread.
//
// CUDA's memory is a file in the host's, and a stream's work runs only when it is waited for. The
// OpenCL buffer and the file agree only after a marker, with which each turn starts. Any call that
// breaks a rule of either API fails the test.
#pragma once

#include <clrt/clrt.hpp>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clrt::test {

class MockCuda {
 public:
  /// While it lives, the mock answers. In the end nothing that it handed out may be left.
  MockCuda();
  MockCuda(const MockCuda&) = delete;
  MockCuda& operator=(const MockCuda&) = delete;
  ~MockCuda();

  /// Contexts, memory, addresses and descriptors that were handed out, and not given back.
  std::size_t outstanding() const;

  /// The library, function or extension that the machine lacks.
  std::string missing;
  /// The one of CUDA's two devices that is the OpenCL device too.
  int twin = 1;
  /// The calls that are to fail, by their place in `calls`, with the results.
  std::map<std::size_t, int> failures;

  std::vector<std::string> calls;
  std::multimap<CUstream_st*, std::function<void()>> kernels;

  /// For the mock's own functions.
  struct Books;
  const std::unique_ptr<Books> books;
};

}  // namespace clrt::test
